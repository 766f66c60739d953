import { path, post, randomID } from "../../lib/api.js";
import { t, word } from "../../lib/i18n.js";
import { decimal, minorUnits } from "../../lib/money.js";
import { checkbox, input } from "../../ui/fields.js";
import { action, dialogButton, toast } from "../../ui/forms.js";
import { note } from "../../ui/parts.js";

/** @type {(order: Order, route: string, body?: object) => Promise<Partial<Payment>>} */
const command = (order, route, body) => post(path`/v1/ordering/orders/${order.id}/${route}`, body);

/** @type {(amount: number, currency: string) => HTMLElement} */
const amountField = (amount, currency) =>
  input("amount", `${t("Amount")} (${currency})`, { required: true, inputmode: "decimal", value: decimal(amount, currency) });

/** @param {Order} order */
const recordPayment = (order) => dialogButton(t("Record a payment"), {
  style: order.status === "unpaid" ? "primary" : "",
  fields: () => [
    amountField(order.amount_due, order.currency),
    input("payment_id", t("Payment id"), { required: true, value: randomID("manual-"), hint: t("Your payment provider's, if there is one.") }),
  ],
  async submit({ payment_id, amount = "" }) {
    const { currency } = order;
    const { reason } = await command(order, "payments", { payment_id, currency, amount: minorUnits("amount", amount, currency) });
    if (reason) toast(t("Recorded as money owed: {0}.", word(reason)));
  },
});

/** An order that cost nothing has no payment, and can be refunded all the same. @type {(order: Order, payment?: Payment) => HTMLElement} */
export const refund = (order, payment) => dialogButton(t("Refund"), {
  fields: () => [
    note(t("Shopbell records the refund and moves no money: pay it through your payment provider.")),
    payment && amountField(payment.amount - payment.refunded, payment.currency),
    input("refund_id", t("Refund id"), { required: true, value: randomID("manual-") }),
    order.sale_id && payment?.outcome !== "refund_due" && checkbox("restock", t("With a full refund, put the units back on sale")),
  ],
  submit: async ({ refund_id, amount = "", restock }) => command(order, "refunds", {
    refund_id, restock: !!restock, payment_id: payment?.payment_id, amount: payment && minorUnits("amount", amount, payment.currency),
  }),
});

/** @param {Order} order */
const ship = (order) => dialogButton(order.status === "paid" ? t("Ship") : t("Correct the tracking"), {
  style: order.status === "paid" ? "primary" : "",
  fields: () => [
    input("carrier", t("Carrier"), { required: true, value: order.carrier }),
    input("tracking_number", t("Tracking number"), { required: true, value: order.tracking_number }),
  ],
  submit: (parcel) => command(order, "ship", parcel),
});

/** @param {Order} order */
const cancel = (order) => dialogButton(t("Cancel the order"), {
  style: "danger",
  fields: () => input("reason", t("Why"), { maxlength: 500 }),
  submit: (reason) => command(order, "cancel", reason),
});

/** @type {(order: Order) => Child} */
export function orderActions(order) {
  const is = (/** @type {string[]} */ ...statuses) => statuses.includes(order.status);
  return [
    is("unpaid", "closed") && recordPayment(order),
    is("unpaid") && cancel(order),
    is("paid", "shipped") && ship(order),
    is("shipped") && action(t("Mark as received"), () => command(order, "receive")),
    !is("unpaid", "closed", "refunded") && refund(order, order.payments.find((payment) => payment.outcome === "accepted")),
  ];
}
