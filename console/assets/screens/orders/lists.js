import { download, upload } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { number, time } from "../../lib/format.js";
import { t, word } from "../../lib/i18n.js";
import { money } from "../../lib/money.js";
import { go } from "../../lib/route.js";
import { csvFile, input, instant, moment, select } from "../../ui/fields.js";
import { action, dialogButton, fileOf, filters, openDialog } from "../../ui/forms.js";
import { badge, card, code, facts, heading, link, note, row, stack, table, tabs } from "../../ui/parts.js";
import { paged } from "../../ui/remote.js";

const statuses = ["unpaid", "paid", "shipped", "received", "completed", "closed", "refunded"];

/** @type {(id: string) => HTMLElement} */
export const orderLink = (id) => link(code(id), "orders/order", { id });

/** @type {(id: string) => HTMLElement} */
export const userLink = (id) => link(id, "messages/user", { id });

/** @param {Order} order */
export const orderStatus = (order) => row(badge(order.status), order.refund_due && badge("refund_due"));

/** @param {Order} order */
export const strayPayments = (order) => order.payments.filter((p) => p.outcome === "refund_due" && p.refunded < p.amount);

/** @type {(from: string, query: Query, ...actions: Child[]) => Child} */
const top = (from, query, ...actions) => [
  heading(t("Orders"), { actions: [actions, action(t("Export CSV"), () => download(`${from.split("/").pop()}.csv`, from, query))] }),
  tabs({ orders: t("All orders"), "orders/owed": t("Money owed"), "orders/payments": t("Payments and refunds") }),
];

/** @param {Params} params */
const periodFields = ({ from, to }) => [moment("from", t("From"), { value: from }), moment("to", t("Before"), { value: to })];

/** @param {Params} params */
const queryOf = (params) => ({ ...params, from: instant(params.from), to: instant(params.to) });

const openByID = () => dialogButton(t("Open by id"), {
  fields: () => input("id", t("Order"), { required: true }),
  submit: async ({ id }) => go("orders/order", { id }),
});

/** @param {ShipmentReport} report */
const showReport = (report) => openDialog(t("Ship from a file"), (close) => stack(
  facts([[word("shipped"), number(report.shipped)], [t("Corrected"), number(report.corrected)],
    [t("Unchanged"), number(report.unchanged)], [word("refused"), number(report.refused)]]),
  report.results.filter((result) => result.detail).slice(0, 100).map((result) => note(t("Line {0}: {1}", String(result.line), result.detail ?? ""))),
  row(h("button", { click: close }, t("Back")))));

const shipFile = () => dialogButton(t("Ship from a file"), {
  fields: () => csvFile("file", t("CSV file"), { required: true, hint: t("With the columns order_id, carrier and tracking_number.") }),
  submit: async (_, form) => showReport(await upload("/v1/ordering/shipments", fileOf(form, "file"))),
});

/** @type {View} */
export function orders(params) {
  const [from, query] = ["/v1/ordering/orders", queryOf(params)];
  return [
    top(from, query, openByID(), shipFile()),
    filters(
      input("user_id", t("User"), { value: params.user_id }),
      input("sale_id", t("Sale id"), { value: params.sale_id }),
      input("payment_id", t("Payment id"), { value: params.payment_id }),
      select("status", t("Status"), [["", t("Any")], ...statuses.map((status) => [status, word(status)])], { value: params.status }),
      periodFields(params)),
    card("", paged({ from, query, none: t("No orders match.") }, (/** @type {Order[]} */ items) => table(items, [
      [t("Order"), (order) => orderLink(order.id)],
      [t("User"), (order) => order.user_id],
      [t("Items"), (order) => [order.items[0].title, order.items.length > 1 && ` +${order.items.length - 1}`]],
      [t("Status"), orderStatus],
      [t("Amount"), (order) => money(order.amount_due, order.currency), "figure"],
      [t("Placed"), (order) => time(order.placed_at), "figure"],
    ]))),
  ];
}

/** @type {View} */
export function moneyOwed() {
  const [from, query] = ["/v1/ordering/orders", { refund_due: "true" }];
  return [
    top(from, query),
    note(t("Money that came late, twice or in the wrong amount. Give it back through your payment provider, then record the refund on its order.")),
    card("", paged({ from, query, none: t("Nothing is owed.") }, (/** @type {Order[]} */ items) =>
      table(items.flatMap((order) => strayPayments(order).map((payment) => ({ order, ...payment }))), [
        [t("Order"), ({ order }) => orderLink(order.id)],
        [t("User"), ({ order }) => order.user_id],
        [t("Payment id"), (payment) => code(payment.payment_id)],
        [t("Why"), (payment) => word(payment.reason ?? "")],
        [t("Owed"), (payment) => money(payment.amount - payment.refunded, payment.currency), "figure"],
        [t("Time"), (payment) => time(payment.at), "figure"],
      ]))),
  ];
}

/** @type {View} */
export function payments(params) {
  const [from, query] = ["/v1/ordering/payments", queryOf(params)];
  return [
    top(from, query),
    filters(input("sale_id", t("Sale id"), { value: params.sale_id }), periodFields(params)),
    card("", paged({ from, query, none: t("No payments match.") }, (/** @type {LedgerEntry[]} */ items) => table(items, [
      [t("Order"), (entry) => orderLink(entry.order_id)],
      [t("Payment id"), (entry) => code(entry.payment_id)],
      [t("Status"), (entry) => badge(entry.outcome ?? "refunded")],
      [t("Amount"), (entry) => [entry.kind === "refund" && "−", money(entry.amount, entry.currency)], "figure"],
      [t("Time"), (entry) => time(entry.at), "figure"],
    ]))),
  ];
}
