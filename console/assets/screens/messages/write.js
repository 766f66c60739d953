import { get, path, post, send } from "../../lib/api.js";
import { fill } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { go } from "../../lib/route.js";
import { checkbox, input, instant, linesOf, moment, select, side, textArea, zoneNote } from "../../ui/fields.js";
import { form } from "../../ui/forms.js";
import { heading, linkButton, note, stack } from "../../ui/parts.js";
import { following } from "../../ui/remote.js";
import { letterFields, withPreview } from "./letter.js";
import { audienceOf } from "./list.js";

/** Nothing is chosen at first, so that nobody broadcasts by accident. */
function audienceFields() {
  const detail = stack();
  detail.hidden = true;
  /** @param {Event} event */
  function change(event) {
    const { value } = /** @type {HTMLSelectElement} */ (event.target);
    fill(detail,
      value === "segment" && input("segment", t("Segment"), { required: true, placeholder: "member" }),
      value === "users" && textArea("user_ids", t("Users"), { required: true, hint: t("One id a line.") }));
    detail.hidden = !detail.firstChild;
  }
  const choices = [["", t("Choose…")], ["everyone", t("Everyone")], ["segment", t("A segment")], ["users", t("Some users")]];
  return [select("audience", t("To"), choices, { required: true, change }), detail];
}

/** @param {Params} values */
async function create({ title, body = "", link, audience, segment = "", user_ids, publish_at, expires_at, draft }) {
  await post("/v1/inbox/messages", {
    title, body, link, draft: !!draft, publish_at: instant(publish_at), expires_at: instant(expires_at),
    ...(audience === "segment" && { segment }),
    ...(audience === "users" && { user_ids: linesOf(user_ids) }),
  });
  go("messages");
}

const newMessage = () => withPreview(form([
  letterFields(),
  audienceFields(),
  side(moment("publish_at", t("Send at"), { hint: t("At once, if empty.") }), moment("expires_at", t("Expires"), { hint: t("Never, if empty.") })),
  zoneNote(),
  checkbox("draft", t("Keep it as a draft")),
], t("Send"), create, linkButton(t("Back"), "messages")));

/** @param {string} id */
function editMessage(id) {
  const address = path`/v1/inbox/messages/${id}`;
  const editor = stack();
  /** @param {Params} values */
  async function save({ title, body = "", link = "" }) {
    await send("PATCH", address, { title, body, link });
    go("messages");
  }
  /** Drawn once: loading it again must not undo what has been typed. @param {Message} message */
  function show(message) {
    if (editor.firstChild) return;
    const fields = [letterFields(message), note(t("To: {0}. Those who have read it see the new text, still marked as read.", audienceOf(message)))];
    editor.append(withPreview(form(fields, t("Save"), save, linkButton(t("Back"), "messages"))));
  }
  return following(() => get(address), show, editor);
}

/** @type {View} */
export const write = ({ id }) => (id ? [heading(t("Edit a message")), editMessage(id)] : [heading(t("Write a message")), newMessage()]);
