// JSON Schema, as far as Shopbell's OpenAPI document uses it.

import { h } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { code, disclosure, entries, note, row } from "../../ui/parts.js";

/** @typedef {Record<string, Schema>} Schemas */

const limits = /** @type {const} */ (["default", "minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"]);

/** Descriptions mark code with backticks, and use no other markup. @type {(text?: string) => Child} */
export const prose = (text) => text && h("p", { class: "prose" }, text.split("`").map((part, i) => (i % 2 ? code(part) : part)));

/** @type {(schema: Schema, all: Schemas) => Schema} */
const resolve = (schema, all) => (schema.$ref ? { ...all[schema.$ref.split("/").pop() ?? ""], ...schema } : schema);

/** @type {(schema: Schema, all: Schemas) => string} */
function typeOf(schema, all) {
  const { type = "any", format, items, oneOf } = resolve(schema, all);
  if (oneOf) return oneOf.map((choice) => typeOf(choice, all)).join(" | ");
  if (items) return `${typeOf(items, all)}[]`;
  return format === "date-time" ? format : [type].flat().join(" | ");
}

/** @type {(schema: Schema, all: Schemas) => Schema} */
function element(schema, all) {
  const resolved = resolve(schema, all);
  return resolved.items ? element(resolved.items, all) : resolved;
}

/** @type {(name: string, schema: Schema, required: boolean, all: Schemas) => HTMLElement} */
export function field(name, schema, required, all) {
  const resolved = resolve(schema, all);
  const inner = element(schema, all);
  const rules = limits.filter((limit) => limit in resolved).map((limit) => `${limit} ${resolved[limit]}`);
  return h("div", {},
    row(h("strong", {}, code(name)), note(typeOf(schema, all)), required && h("span", { class: "badge" }, t("required")), note(rules.join(", "))),
    prose(resolved.description),
    inner.enum && note(code(inner.enum.join(" | "))),
    inner.properties && disclosure(h("span", { class: "muted" }, t("Fields")), () => fields(inner, all)));
}

/** @type {(schema: Schema, all: Schemas) => Child} */
export function fields(schema, all) {
  const { properties, required = [] } = element(schema, all);
  return properties && h("div", { class: "nested" },
    entries(Object.entries(properties).map(([name, property]) => field(name, property, required.includes(name), all))));
}
