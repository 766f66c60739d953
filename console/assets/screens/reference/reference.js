import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { t, toneOf, word } from "../../lib/i18n.js";
import { input } from "../../ui/fields.js";
import { filters } from "../../ui/forms.js";
import { card, code, disclosure, empty, entries, heading, note } from "../../ui/parts.js";
import { remote } from "../../ui/remote.js";
import { field, fields, prose } from "./schema.js";

/** @typedef {import("./schema.js").Schemas} Schemas */

/** As a purchase passes through them. A module that a shop has added comes first. */
const order = ["seckill", "ordering", "notification", "inbox", "system"];

/** @type {(title: string, content: Content | undefined, all: Schemas) => Child} */
const body = (title, content = {}, all) => Object.entries(content).map(([type, { schema }]) =>
  h("div", {}, h("h3", {}, title, " ", h("code", { class: "muted" }, type)), schema && fields(schema, all)));

/** @type {(operation: Operation, all: Schemas) => Child} */
const details = ({ description = "", parameters, requestBody, responses }, all) => [
  prose(description),
  // A log's description names the schema of each type of event.
  [...description.matchAll(/^- `(.+)`.*: (\w+)$/gm)].map(([, type, name]) => all[name] && disclosure(code(type), () => fields(all[name], all))),
  parameters && h("div", {}, h("h3", {}, t("Parameters")), h("div", { class: "nested" }, entries(parameters.map((p) =>
    field(`${p.name} (${p.in})`, { description: p.description, ...p.schema }, !!p.required, all))))),
  body(t("Request"), requestBody?.content, all),
  Object.entries(responses).map(([status, { content }]) => status === "default"
    ? disclosure(t("Refusal"), () => body(t("Reply"), content, all))
    : body(`${t("Reply")} ${status}`, content, all)),
];

/** @type {(document: OpenAPI, search: string) => Child} */
function draw({ paths, components }, search) {
  const operations = Object.entries(paths)
    .flatMap(([path, methods]) => Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })))
    .filter(({ method, path, summary, description = "" }) => `${method} ${path} ${summary} ${description}`.toLowerCase().includes(search.toLowerCase()));
  if (!operations.length) return card("", empty(t("No routes match.")));
  const groups = Map.groupBy(operations, (operation) => operation.tags[0]);
  return [...groups].sort(([a], [b]) => order.indexOf(a) - order.indexOf(b)).map(([tag, group]) =>
    card(word(tag), entries(group.map((operation) => disclosure(
      [h("span", { class: `badge method ${toneOf(operation.method)}` }, operation.method), code(operation.path), h("span", { class: "muted" }, operation.summary)],
      () => details(operation, components.schemas))))));
}

/** @type {View} */
export const reference = ({ search = "" }) => [
  heading(t("API reference"), { actions: h("a", { class: "button", href: "openapi.json" }, "openapi.json") }),
  note(t("Send Authorization: Bearer KEY with everything under /v1. Money is in minor units, and times are RFC 3339.")),
  filters(input("search", t("Route or code"), { type: "search", value: search })),
  remote(() => get("/openapi.json"), (/** @type {OpenAPI} */ document) => draw(document, search)),
];
