import { post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { chinese, t } from "../../lib/i18n.js";
import { currencies, minorUnits } from "../../lib/money.js";
import { go } from "../../lib/route.js";
import { input, instant, listOf, moment, select, side, zoneNote } from "../../ui/fields.js";
import { form } from "../../ui/forms.js";
import { card, heading, linkButton, stack } from "../../ui/parts.js";

/** The rows of items. Their fields are named by their place, as the API's refusals name them. */
function itemRows() {
  const rows = stack();
  const renumber = () => [...rows.children].forEach((row, i) =>
    row.querySelectorAll("input").forEach((field) => (field.name = `items[${i}].${field.name.split(".").pop()}`)));
  function add() {
    const row = h("fieldset", {},
      side(
        input("title", t("Item"), { required: true, maxlength: 200 }),
        input("sku", "SKU", { required: true }),
        input("price", t("Price"), { required: true, inputmode: "decimal" }),
        input("stock", t("Stock"), { required: true, type: "number", min: 0 }),
        input("per_user_limit", t("Limit per user"), { required: true, type: "number", min: 1, value: "1" })),
      h("button", { type: "button", class: "quiet", click() { row.remove(); renumber(); } }, t("Remove")));
    rows.append(row);
    renumber();
    return row;
  }
  add();
  return { rows, add };
}

/** @type {(values: Params, count: number) => Promise<void>} */
async function create(values, count) {
  const { id, title, currency = "", pay_within } = values;
  const items = Array.from({ length: count }, (_, i) => {
    const field = (/** @type {string} */ name) => values[`items[${i}].${name}`] ?? "";
    return {
      sku: field("sku"), title: field("title"), price: minorUnits(`items[${i}].price`, field("price"), currency),
      stock: Number(field("stock")), per_user_limit: Number(field("per_user_limit")),
    };
  });
  await post("/v1/seckill/sales", {
    id, title, currency, items, pay_within,
    starts_at: instant(values.starts_at), ends_at: instant(values.ends_at), regions: values.regions && listOf(values.regions),
  });
  go("sales/sale", { id });
}

/** @type {View} */
export function newSale() {
  const { rows, add } = itemRows();
  return [
    heading(t("New sale")),
    form([
      card(t("Sale"), side(
        input("title", t("Title"), { required: true, maxlength: 200, wide: true }),
        input("id", t("Sale id"), { required: true, placeholder: "spring-drop", hint: t("Your storefront buys by this id.") }),
        select("currency", t("Currency"), currencies.map((code) => [code]), { value: chinese ? "CNY" : "USD" }))),
      card(t("Items"), rows, h("button", { type: "button", click: () => add().querySelector("input")?.focus() }, t("Add an item"))),
      card(t("Terms"), [
        side(
          moment("starts_at", t("Starts"), { hint: t("At once, if empty.") }),
          moment("ends_at", t("Ends"), { hint: t("When you end it, if empty.") }),
          input("pay_within", t("Time to pay"), { placeholder: "1h", hint: t("Such as 90s, 15m or 1h.") }),
          input("regions", t("Regions"), { hint: t("With commas between; everywhere, if empty.") })),
        zoneNote(),
      ]),
    ], t("Create the sale"), (values) => create(values, rows.children.length), linkButton(t("Back"), "sales")),
  ];
}
