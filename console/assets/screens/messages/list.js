import { path, post } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { number, time } from "../../lib/format.js";
import { t } from "../../lib/i18n.js";
import { confirmButton, dialogButton } from "../../ui/forms.js";
import { badge, card, heading, linkButton, note, row, table, tabs } from "../../ui/parts.js";
import { paged } from "../../ui/remote.js";
import { letter } from "./letter.js";

/** @type {(actions?: Child) => Child} */
export const messagesHeading = (actions) => [
  heading(t("Messages"), { actions }),
  tabs({ messages: t("Inbox messages"), "messages/campaigns": t("Campaigns"), "messages/user": t("Look up a user") }),
];

/** @param {Message} message */
export function audienceOf({ user_ids, segment }) {
  if (user_ids) return user_ids.length === 1 ? user_ids[0] : t("{0} users", number(user_ids.length));
  return segment ? t("Segment {0}", segment) : t("Everyone");
}

/** @param {Message} message */
const actions = (message) => row(
  ["draft", "scheduled"].includes(message.status) && dialogButton(t("Publish now"), {
    fields: () => letter(message, true, audienceOf(message)),
    submit: () => post(path`/v1/inbox/messages/${message.id}/publish`),
  }),
  message.status !== "withdrawn" && [
    linkButton(t("Edit"), "messages/write", { id: message.id }),
    confirmButton(t("Withdraw"), t("It leaves every inbox, for good."), () => post(path`/v1/inbox/messages/${message.id}/withdraw`)),
  ]);

/** @type {View} */
export const messages = () => [
  messagesHeading(linkButton(t("Write a message"), "messages/write", {}, "primary")),
  card("", paged({ from: "/v1/inbox/messages", none: t("No messages yet. Write to everyone, a segment or a few users."), every: 10_000 },
    (/** @type {Message[]} */ items) => table(items, [
      [t("Message"), (message) => [h("strong", {}, message.title), note(time(message.published_at ?? message.publish_at ?? message.created_at))]],
      [t("To"), audienceOf],
      [t("Status"), (message) => badge(message.status)],
      [t("Read by"), (message) => number(message.read_count), "figure"],
      ["", actions, "figure"],
    ]))),
];
