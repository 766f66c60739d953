import { path, post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { dateTime, number } from "../../lib/format.js";
import { t, word } from "../../lib/i18n.js";
import { action } from "../../ui/forms.js";
import { badge, note, row } from "../../ui/parts.js";

/** What became of a notification, on each channel, and why. @type {(notice: Notice) => Child} */
export const fate = ({ status, reason, send_at, deliveries }) => [
  row(deliveries.length ? deliveries.map(({ channel, state }) => badge(state, `${word(channel)} · ${word(state)}`)) : badge(status)),
  reason && !deliveries.length && h("div", {}, word(reason)),
  status === "scheduled" && send_at && note(t("Goes at {0}.", dateTime(send_at))),
  deliveries.map(({ channel, state, error, attempts, next_attempt_at }) => state !== "delivered" && error && note(
    t("{0}, attempt {1}: {2}", word(channel), number(attempts.length), error),
    next_attempt_at && ` ${t("Goes at {0}.", dateTime(next_attempt_at))}`)),
];

/** @type {(notice: Notice) => Child} */
export const retryButton = ({ id, deliveries }) =>
  deliveries.some(({ state }) => state === "failed") && action(t("Retry"), () => post(path`/v1/notification/notifications/${id}/retry`));
