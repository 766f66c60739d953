// Everything that writes: buttons, forms and dialogs.

import { Problem } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { currentRoute, go } from "../lib/route.js";
import { explain, notice, row } from "./parts.js";
import { refresh } from "./remote.js";

/** @typedef {(values: Params, form: HTMLFormElement) => Promise<unknown>} Submit */

export const toasts = h("div", { class: "toast", role: "status" });
let fading = 0;

/** @param {string} text */
export function toast(text) {
  fill(toasts, text);
  clearTimeout(fading);
  fading = setTimeout(() => fill(toasts), 6000);
}

/**
 * Runs one piece of work at a time for a button. Disabling it instead would drop the keyboard's focus.
 * @type {(button: HTMLElement, work: () => Promise<unknown>, fail: (error: unknown) => void) => Promise<void>}
 */
async function busy(button, work, fail) {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    fail(error);
  }
  button.ariaBusy = null;
  refresh();
}

/** A button that acts at once. @type {(label: string, work: () => Promise<unknown>, style?: string) => HTMLElement} */
export function action(label, work, style) {
  const button = h("button", { type: "button", class: style, click: () => busy(button, work, (error) => toast(explain(error))) }, label);
  return button;
}

/** The fields that hold text, trimmed. @type {(form: HTMLFormElement) => Params} */
export const valuesOf = (form) =>
  Object.fromEntries([...new FormData(form)].flatMap(([name, value]) => (typeof value === "string" && value.trim() ? [[name, value.trim()]] : [])));

/** @type {(form: HTMLFormElement, name: string) => File} */
export const fileOf = (form, name) => /** @type {File} */ (new FormData(form).get(name));

/** @type {(fields: Child, label: string, submit: Submit, otherButtons?: Child) => HTMLFormElement} */
export function form(fields, label, submit, otherButtons) {
  const button = h("button", { class: "primary" }, label);
  const failure = h("div", { hidden: true });
  const node = h("form", {}, fields, failure, row(button, otherButtons));

  /** @param {unknown} error */
  function fail(error) {
    fill(failure, notice("bad", explain(error)));
    failure.hidden = false;
    for (const name of error instanceof Problem ? error.fields.toReversed() : []) {
      const control = node.querySelector(`[name="${CSS.escape(name)}"]`);
      if (!(control instanceof HTMLElement)) continue;
      control.ariaInvalid = "true";
      control.focus();
    }
  }

  node.addEventListener("submit", (event) => {
    event.preventDefault();
    failure.hidden = true;
    for (const control of node.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
    busy(button, () => submit(valuesOf(node), node), fail);
  });
  return node;
}

/** @type {(title: string, content: (close: () => void) => Child) => void} */
export function openDialog(title, content) {
  const dialog = h("dialog", { "aria-label": title, close: () => dialog.remove() }, h("h2", {}, title), content(() => dialog.close()));
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * A button that asks first. Its fields are made anew each time that it is pressed.
 * @type {(label: string, ask: {fields: () => Child, submit: Submit, style?: string}) => HTMLElement}
 */
export function dialogButton(label, { fields, submit, style }) {
  const open = () => openDialog(label, (close) =>
    form(fields(), label, (values, node) => submit(values, node).then(close), h("button", { type: "button", click: close }, t("Back"))));
  return h("button", { type: "button", class: style, click: open }, label);
}

/** A button for what cannot be undone. @type {(label: string, consequence: string, work: () => Promise<unknown>) => HTMLElement} */
export const confirmButton = (label, consequence, work) =>
  dialogButton(label, { style: "danger", fields: () => h("p", {}, consequence), submit: work });

/** A search, whose values become the screen's address. @type {(...fields: Child[]) => HTMLElement} */
export function filters(...fields) {
  const node = h("form", { class: "filters", role: "search" }, fields, h("button", {}, t("Search")));
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    go(currentRoute().screen, valuesOf(node));
    refresh();
  });
  return node;
}
