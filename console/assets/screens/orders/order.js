import { get, path } from "../../lib/api.js";
import { h, slot } from "../../lib/dom.js";
import { number, time } from "../../lib/format.js";
import { t, word } from "../../lib/i18n.js";
import { money } from "../../lib/money.js";
import { badge, card, code, facts, heading, json, link, mainAndSide, note, stack, table } from "../../ui/parts.js";
import { following, remote } from "../../ui/remote.js";
import { orderActions, refund } from "./actions.js";
import { orderStatus, strayPayments, userLink } from "./lists.js";
import { loadStory, timeline } from "./timeline.js";

/** @param {Order} order */
function details(order) {
  const amount = (/** @type {number | undefined} */ value) => !!value && money(value, order.currency);
  return facts([
    [t("User"), userLink(order.user_id)],
    [t("Sale"), order.sale_id && link(order.sale_id, "sales/sale", { id: order.sale_id })],
    [t("Placed"), time(order.placed_at)],
    [t("Pay by"), order.status === "unpaid" && time(order.pay_by)],
    [word("closed"), order.close_reason && [word(order.close_reason), note(order.close_note)]],
    [t("Shipping fee"), amount(order.shipping_fee)],
    [t("Voucher"), order.voucher && [amount(order.voucher.amount), note(order.voucher.code)]],
    [t("Prepaid"), amount(order.prepaid)],
    [t("Amount"), h("strong", {}, money(order.amount_due, order.currency))],
    [t("Tracking number"), order.tracking_number && [order.tracking_number, note(order.carrier)]],
    [t("Address"), order.address && json(order.address)],
    [t("Invoice"), order.invoice && json(order.invoice)],
    [t("Review"), order.review && (order.review.automatic ? t("Automatic") : [`${order.review.rating} / 5`, note(order.review.text)])],
  ]);
}

/** @param {Order} order */
const drawBody = (order) => [
  card(t("Details"), details(order)),
  card(t("Items"), table(order.items, [
    [t("Item"), (item) => [item.title, note(item.sku)]],
    [t("Price"), (item) => money(item.price, order.currency), "figure"],
    [t("Quantity"), (item) => number(item.quantity), "figure"],
  ])),
  order.payments.length > 0 && card(t("Payments and refunds"), table(order.payments, [
    [t("Payment id"), (payment) => [code(payment.payment_id), note(time(payment.at))]],
    [t("Status"), (payment) => [badge(payment.outcome), payment.reason && note(word(payment.reason))]],
    [t("Amount"), (payment) => money(payment.amount, payment.currency), "figure"],
    [word("refunded"), (payment) => money(payment.refunded, payment.currency), "figure"],
    ["", (payment) => strayPayments(order).includes(payment) && refund(order, payment), "figure"],
  ])),
];

/** @type {View} */
export function order({ id = "" }) {
  const top = slot((/** @type {Order} */ now) => heading(t("Order {0}", now.id), { status: orderStatus(now), actions: orderActions(now) }));
  const body = slot(drawBody);
  const story = slot((/** @type {string} */ correlation) => remote(() => loadStory(correlation), timeline, 2000));

  /** @param {Order} now */
  function show(now) {
    top.show(now);
    body.show(now);
    story.show(now.correlation_id);
  }

  return following(() => get(path`/v1/ordering/orders/${id}`, { wait: "2s" }), show,
    stack(top.node, mainAndSide(body.node, card(t("Timeline"), story.node))), 2000);
}
