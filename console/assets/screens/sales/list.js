import { number, sum, time } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";
import { meter } from "../../ui/charts.js";
import { badge, card, heading, link, linkButton, note, table } from "../../ui/parts.js";
import { paged } from "../../ui/remote.js";

/** @param {SaleItem[]} items */
export const stockOf = (items) => ({
  sold: sum(items, (item) => item.sold),
  held: sum(items, (item) => item.held),
  available: sum(items, (item) => item.available),
});

/** @type {Column<Sale>[]} */
const columns = [
  [t("Sale"), (sale) => [link(sale.title, "sales/sale", { id: sale.id }), note(sale.id)]],
  [t("Status"), (sale) => badge(sale.status)],
  [t("Stock"), (sale) => meter(stockOf(sale.items))],
  [t("Sold"), (sale) => `${number(stockOf(sale.items).sold)} / ${number(sum(sale.items, (item) => item.stock))}`, "figure"],
  [t("In the queue"), (sale) => number(sale.waiting), "figure"],
  [t("Starts"), (sale) => time(sale.starts_at), "figure"],
];

/** @type {View} */
export const sales = () => [
  heading(t("Sales"), { actions: linkButton(t("New sale"), "sales/new", {}, "primary") }),
  card("", paged({ from: "/v1/seckill/sales", none: t("No sales yet. Create one, and watch it here."), every: 2000 }, (items) => table(items, columns))),
];
