// A message's text: how it is written, and how it reads.

import { fill, h } from "../../lib/dom.js";
import { t } from "../../lib/i18n.js";
import { input, textArea } from "../../ui/fields.js";
import { valuesOf } from "../../ui/forms.js";
import { card, empty, mainAndSide, note, stack } from "../../ui/parts.js";

/** Its link is shown and not followed: it belongs to the storefront. @type {(text: Letter, unread: boolean, footer?: Child) => HTMLElement} */
export const letter = ({ title, body, link }, unread, footer) =>
  h("article", { class: unread ? "letter unread" : "letter" },
    h("h3", {}, title), h("p", { class: "prose" }, body), link && note(link), footer && note(footer));

/** @type {(text?: Letter) => Child} */
export const letterFields = ({ title, body, link } = {}) => [
  input("title", t("Title"), { required: true, value: title }),
  textArea("body", t("Text"), { value: body, rows: 5 }),
  input("link", t("Link"), { value: link, placeholder: "https://shop.example/sale" }),
];

/** Puts a form of letterFields beside what it will look like. @param {HTMLFormElement} form */
export function withPreview(form) {
  const preview = stack();
  function update() {
    const text = valuesOf(form);
    fill(preview, text.title || text.body ? letter(text, true) : empty(t("What you write appears here.")));
  }
  form.addEventListener("input", update);
  update();
  return mainAndSide(card("", form), card(t("Preview"), preview));
}
