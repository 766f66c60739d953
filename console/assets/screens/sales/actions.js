import { path, post, randomID } from "../../lib/api.js";
import { number } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";
import { go } from "../../lib/route.js";
import { checkbox, input, select, side } from "../../ui/fields.js";
import { action, confirmButton, dialogButton, toast } from "../../ui/forms.js";
import { note } from "../../ui/parts.js";

/** @typedef {Pick<Sale, "id" | "status" | "regions"> & {skus: string[][]}} Subject */

/** @type {(sale: Subject, route: string, body?: object) => Promise<Reservation>} */
const command = (sale, route, body) => post(path`/v1/seckill/sales/${sale.id}/${route}`, body);

/** @param {Subject} sale */
const topUp = (sale) => dialogButton(t("Top up"), {
  fields: () => [
    select("sku", t("Item"), sale.skus),
    input("delta", t("Units to add"), { type: "number", required: true, hint: t("The queue gets them first. A negative number takes units away.") }),
  ],
  submit: ({ sku, delta }) => command(sale, "stock", { sku, delta: Number(delta) }),
});

/** @param {Subject} sale */
const testPurchase = (sale) => dialogButton(t("Test purchase"), {
  fields: () => [
    note(t("This is a real purchase: it holds stock, places an order and notifies the user.")),
    input("user_id", t("User"), { required: true, value: randomID("test-") }),
    side(select("sku", t("Item"), sale.skus), input("quantity", t("Quantity"), { type: "number", min: 1, required: true, value: "1" })),
    !!sale.regions?.length && select("region", t("Region"), sale.regions.map((region) => [region])),
    checkbox("wait", t("Join the queue if it is sold out")),
  ],
  async submit({ user_id, sku, quantity, region, wait }) {
    const reservation = await command(sale, "reservations", { user_id, region, wait: !!wait, items: [{ sku, quantity: Number(quantity) }] });
    if (reservation.status === "waiting") toast(t("Number {0} in the queue.", number(reservation.place ?? 0)));
    else go("orders/order", { id: reservation.order_id });
  },
});

/** @type {(sale: Subject) => Child} */
export const saleActions = (sale) => sale.status !== "ended" && [
  testPurchase(sale),
  topUp(sale),
  sale.status === "paused" ? action(t("Resume"), () => command(sale, "resume"), "primary") : action(t("Pause"), () => command(sale, "pause")),
  confirmButton(t("End the sale"), t("Nobody can buy after this, and the queue is emptied. Those who hold units can still pay."), () => command(sale, "end")),
];
