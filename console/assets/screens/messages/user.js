// One user's settings, quota, history and inbox: why a message did or did not reach them.

import { get, path } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { number, time } from "../../lib/format.js";
import { t, word } from "../../lib/i18n.js";
import { input, listOf } from "../../ui/fields.js";
import { filters } from "../../ui/forms.js";
import { badge, card, empty, facts, link, mainAndSide, note, stack, table } from "../../ui/parts.js";
import { paged, remote } from "../../ui/remote.js";
import { fate, retryButton } from "./deliveries.js";
import { letter } from "./letter.js";
import { messagesHeading } from "./list.js";

/** @type {(standing: [Quota, UserSettings]) => Child} */
const drawStanding = ([quota, settings]) => facts([
  [t("Marketing today"), [t("{0} of {1}", number(quota.used), number(quota.limit)), " ", quota.remaining === 0 && badge("daily_cap")]],
  [t("Renews"), time(quota.resets_at)],
  [word("marketing"), settings.muted && badge("muted")],
  [t("Quiet hours"), settings.quiet_hours ? `${settings.quiet_hours.start}–${settings.quiet_hours.end}` : t("None")],
  [word("email"), settings.email ?? t("None")],
  [t("Time zone"), settings.time_zone ?? t("The shop's")],
  [t("Language"), settings.locale ?? t("The shop's")],
]);

/** @type {(id: string, segment: string[]) => Child} */
function dossier(id, segment) {
  const user = path`/v1/notification/users/${id}`;
  const history = paged({ from: `${user}/notifications`, none: t("No notification was ever sent to this id. Ids are case-sensitive.") },
    (/** @type {Notice[]} */ items) => table(items, [
      [t("Notification"), (notice) => [h("strong", {}, notice.title), note(word(notice.category), " · ", time(notice.created_at))]],
      [t("Outcome"), (notice) => [fate(notice), retryButton(notice)]],
    ]));
  const inbox = paged({ from: path`/v1/inbox/users/${id}/messages`, query: { segment }, none: t("The inbox is empty.") },
    (/** @type {InboxItem[]} */ items) => items.map((item) => letter(item, !item.read, [item.read ? t("Read") : t("Unread"), " · ", time(item.created_at)])));
  return mainAndSide(
    card(t("History"), history, link(t("Orders"), "orders", { user_id: id })),
    stack(
      card(t("Quota and settings"), remote(() => /** @type {Promise<[Quota, UserSettings]>} */ (Promise.all([get(`${user}/quota`), get(user)])), drawStanding)),
      card(t("Inbox"), inbox)));
}

/** @type {View} */
export const user = ({ id, segments }) => [
  messagesHeading(),
  filters(input("id", t("User"), { required: true, value: id }), input("segments", t("Their segments, with commas between"), { value: segments })),
  id ? dossier(id, listOf(segments)) : card("", empty(t("Why did they not get it? Enter a user's id to see what was sent, what was held back, and why."))),
];
