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

/** @type {() => Promise<Status["heads"]>} */
const loadHeads = async () => /** @type {Status} */ (await get("/v1/status")).heads;

/** With no filter it shows the end of the log. @type {(module: string, params: Params) => Promise<Page<LogEvent> & {earlier: number | false}>} */
async function load(module, { stream, correlation_id, after: typed }) {
  const filtered = Boolean(stream || correlation_id);
  const after = typed ? Number(typed) : filtered ? 0 : Math.max(((await loadHeads())[module] ?? 0) - limit, 0);
  /** @type {Page<LogEvent>} */
  const page = await get(path`/v1/${module}/events`, { stream, correlation_id, after, limit });
  return { ...page, earlier: !filtered && after > 0 && Math.max(after - limit, 0) };
}

/** @type {View} */
export const events = ({ module = "seckill", ...params }) => [
  systemHeading(),
  remote(async () => Object.keys(await loadHeads()).sort(), (modules) => filters(
    select("module", t("Module"), modules.map((name) => [name]), { value: module }),
    input("stream", t("Stream"), { value: params.stream }),
    input("correlation_id", t("Correlation id"), { value: params.correlation_id }),
    input("after", t("After position"), { type: "number", min: 0, value: params.after }))),
  card("", remote(() => load(module, params), ({ items, earlier, next_cursor }) => [
    items.length ? entries(items.map((event) => entry(module, event))) : empty(t("No events match.")),
    (earlier !== false || next_cursor) && row(
      earlier !== false && linkButton(t("Previous"), "system/events", { ...params, module, after: earlier }),
      next_cursor && linkButton(t("Next"), "system/events", { ...params, module, after: items.at(-1)?.position })),
  ])),
];
