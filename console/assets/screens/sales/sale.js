import { get, path } from "../../lib/api.js";
import { slot } from "../../lib/dom.js";
import { dateTime, number, sum } from "../../lib/format.js";
import { t, word } from "../../lib/i18n.js";
import { money } from "../../lib/money.js";
import { areas, meter } from "../../ui/charts.js";
import { badge, card, columns, heading, link, note, stack, stats, table } from "../../ui/parts.js";
import { following } from "../../ui/remote.js";
import { saleActions } from "./actions.js";
import { stockOf } from "./list.js";
import { outcomes, samplesKept } from "./outcomes.js";

/** All that the heading needs, and nothing that a purchase changes, so its buttons stay put. @param {Sale} sale */
const subjectOf = ({ id, title, status, regions, starts_at, ends_at, pay_within, items }) =>
  ({ id, title, status, regions, starts_at, ends_at, pay_within, skus: items.map((item) => [item.sku, item.title]) });

/** @param {ReturnType<typeof subjectOf>} sale */
const drawHeading = (sale) => heading(sale.title, {
  status: badge(sale.status),
  about: [
    sale.id,
    sale.status === "scheduled" && sale.starts_at && t("starts {0}", dateTime(sale.starts_at)),
    sale.status !== "ended" && sale.ends_at && t("ends {0}", dateTime(sale.ends_at)),
    t("{0} to pay", sale.pay_within),
  ].filter(Boolean).join(" · "),
  actions: saleActions(sale),
});

/** @param {Sale} sale */
function drawStats({ items, waiting, currency }) {
  const { available, held, sold } = stockOf(items);
  const value = sum(items, (item) => item.sold * item.price);
  return stats([
    [word("available"), number(available)],
    [t("Held, not yet paid"), number(held)],
    [word("sold"), number(sold)],
    [t("In the queue"), number(waiting)],
    [t("Sold, at list price"), Number.isSafeInteger(value) ? money(value, currency) : "—"],
  ]);
}

/** @param {Pick<Sale, "items" | "currency">} sale */
const drawItems = ({ items, currency }) => table(items, [
  [t("Item"), (item) => [item.title, note(item.sku)]],
  [t("Stock"), (item) => meter(stockOf([item]))],
  [t("Price"), (item) => money(item.price, currency), "figure"],
  [t("Limit per user"), (item) => number(item.per_user_limit), "figure"],
  [word("available"), (item) => number(item.available), "figure"],
  [word("held"), (item) => number(item.held), "figure"],
  [word("sold"), (item) => number(item.sold), "figure"],
]);

/** @type {View} */
export function sale({ id = "" }) {
  /** @type {import("../../ui/charts.js").Sample[]} */
  let samples = [];
  const [top, figures, items] = [slot(drawHeading), slot(drawStats), slot(drawItems)];
  const stock = slot((/** @type {typeof samples} */ all) => areas(t("Stock"), all, all[all.length - 1].shares));
  const requests = stack();

  /** @param {Sale} now */
  function show(now) {
    // Started here, since a poll ends when it finds itself outside the page.
    if (!requests.firstChild) requests.append(outcomes());
    samples = [...samples, { at: Date.now(), shares: stockOf(now.items) }].slice(-samplesKept);
    top.show(subjectOf(now));
    figures.show(now);
    stock.show(samples);
    items.show({ items: now.items, currency: now.currency });
  }

  return following(() => get(path`/v1/seckill/sales/${id}`), show, stack(
    top.node,
    figures.node,
    columns(
      card(t("Stock"), [stock.node, note(t("Read every second while this page is open."))]),
      card(t("Requests a second, by outcome"), requests)),
    card(t("Items"), items.node, link(t("Orders of this sale"), "orders", { sale_id: id }))), 1000);
}
