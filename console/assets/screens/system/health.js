import { get, post, withQuery } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { number, time } from "../../lib/format.js";
import { t, word } from "../../lib/i18n.js";
import { action, toast } from "../../ui/forms.js";
import { badge, card, code, heading, link, note, stats, table, tabs } from "../../ui/parts.js";
import { paged, remote } from "../../ui/remote.js";
import { fate, retryButton } from "../messages/deliveries.js";
import { userLink } from "../orders/lists.js";

export const systemHeading = () => [heading(t("System")), tabs({ system: t("Health"), "system/events": t("Events") })];

/** @param {Status["consumers"][number]} consumer */
const stateOf = ({ halted, parked, lag }) => (halted ? "halted" : parked ? "parked" : lag ? "behind" : "current");

/** @param {Status} status */
const drawStatus = ({ heads, consumers, settled }) => [
  stats(Object.keys(heads).sort().map((module) => [t("{0} log", word(module)), number(heads[module])])),
  card(t("Consumers"), table(consumers, [
    [t("Consumer"), (consumer) => [`${word(consumer.source)} → ${word(consumer.module)}`, note(consumer.halted)]],
    [t("Status"), (consumer) => badge(stateOf(consumer))],
    [t("Position"), (consumer) => number(consumer.position), "figure"],
    [t("Lag"), (consumer) => number(consumer.lag), "figure"],
    [word("parked"), (consumer) => number(consumer.parked), "figure"],
  ]), badge(settled ? "settled" : "behind")),
];

/** @param {string} consumer */
async function retryParked(consumer) {
  /** @type {{taken: number, parked: Parked[]}} */
  const { taken, parked } = await post(withQuery("/v1/parked/retry", { consumer }));
  toast(t("Taken: {0}. Still parked: {1}.", number(taken), number(parked.length)));
}

/** @param {Parked[]} items */
const drawParked = (items) => table(items, [
  [t("Event"), ({ consumer, position, type }) => [
    link(code(type), "system/events", { module: consumer.split(".")[1], after: position - 1 }), note(consumer)]],
  [t("Why"), (parked) => parked.error],
  [t("Time"), (parked) => time(parked.at), "figure"],
  ["", (parked) => action(t("Retry"), () => retryParked(parked.consumer)), "figure"],
]);

/** @param {Notice[]} items */
const drawFailed = (items) => table(items, [
  [t("Notification"), (notice) => [h("strong", {}, notice.title), note(time(notice.created_at))]],
  [t("User"), (notice) => userLink(notice.user_id)],
  [t("Outcome"), fate],
  ["", retryButton, "figure"],
]);

/** @type {View} */
export const health = () => [
  systemHeading(),
  remote(() => get("/v1/status"), drawStatus, 2000),
  card(t("Parked events"), paged({ from: "/v1/parked", none: t("Nothing is parked."), every: 5000 }, drawParked)),
  card(t("Failed deliveries"), paged({ from: "/v1/notification/notifications", query: { status: "failed" }, none: t("No delivery has failed."), every: 5000 }, drawFailed)),
];
