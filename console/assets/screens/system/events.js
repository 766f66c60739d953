import { get, path } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { time } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";
import { input, select } from "../../ui/fields.js";
import { filters } from "../../ui/forms.js";
import { card, code, disclosure, empty, entries, facts, json, link, linkButton, row } from "../../ui/parts.js";
import { remote } from "../../ui/remote.js";
import { systemHeading } from "./health.js";

const limit = 50;

/** @param {string} cause MODULE:POSITION */
function causeLink(cause) {
  const [module, position] = cause.split(":");
  return link(cause, "system/events", { module, after: Number(position) - 1 });
}

/** @type {(module: string, event: LogEvent) => HTMLElement} */
const entry = (module, event) => disclosure(
  [h("code", { class: "muted" }, String(event.position)), h("strong", {}, event.type), h("code", { class: "muted" }, event.stream), time(event.at)],
  () => [
    facts([
      [t("Stream"), link(code(event.stream), "system/events", { module, stream: event.stream })],
      [t("Correlation id"), link(code(event.correlation_id), "system/events", { module, correlation_id: event.correlation_id })],
      [t("Caused by"), event.causation_id && causeLink(event.causation_id)],
    ]),
    json(event.data),
  ]);

/** With no filter it shows the end of the log. @param {Params} params */
async function load({ module = "seckill", stream, correlation_id, after: typed }) {
  /** @type {Status} */
  const { heads } = await get("/v1/status");
  const filtered = Boolean(stream || correlation_id);
  const after = typed ? Number(typed) : filtered ? 0 : Math.max((heads[module] ?? 0) - limit, 0);
  /** @type {Page<LogEvent>} */
  const page = await get(path`/v1/${module}/events`, { stream, correlation_id, after, limit });
  return { modules: Object.keys(heads), module, after, filtered, ...page };
}

/** @type {View} */
export const events = (params) => [
  systemHeading(),
  remote(() => load(params), ({ modules, module, after, filtered, items, next_cursor }) => [
    filters(
      select("module", t("Module"), modules.map((name) => [name]), { value: module }),
      input("stream", t("Stream"), { value: params.stream }),
      input("correlation_id", t("Correlation id"), { value: params.correlation_id }),
      input("after", t("After position"), { type: "number", min: 0, value: params.after })),
    card("", items.length ? entries(items.map((event) => entry(module, event))) : empty(t("No events match."))),
    row(
      !filtered && after > 0 && linkButton(t("Previous"), "system/events", { ...params, after: Math.max(after - limit, 0) }),
      next_cursor && linkButton(t("Next"), "system/events", { ...params, after: items.at(-1)?.position })),
  ]),
];
