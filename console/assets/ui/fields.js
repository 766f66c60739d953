// A field is named as the API names it, so that a refusal can point at it.

import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { note } from "./parts.js";

/** @typedef {Attributes & {hint?: string, wide?: boolean, value?: string}} Options The rest are the control's attributes. */

/** @type {(label: string, control: HTMLElement, options: Options) => HTMLElement} */
const labelled = (label, control, { hint, wide }) =>
  h("label", { class: wide ? "field wide" : "field" }, h("span", {}, label), control, hint && note(hint));

/** @type {(name: string, label: string, options?: Options) => HTMLElement} */
export const input = (name, label, { hint, wide, ...attributes } = {}) =>
  labelled(label, h("input", { name, autocomplete: "off", ...attributes }), { hint, wide });

/** @type {typeof input} */
export const textArea = (name, label, { hint, value, ...attributes } = {}) =>
  labelled(label, h("textarea", { name, rows: 4, ...attributes }, value), { hint });

/** @type {typeof input} */
export const moment = (name, label, options) => input(name, label, { type: "datetime-local", ...options });

/** @type {typeof input} */
export const csvFile = (name, label, options) => input(name, label, { type: "file", accept: ".csv,.tsv,.txt", ...options });

/** @type {(name: string, label: string, choices: string[][], options?: Options) => HTMLElement} */
export const select = (name, label, choices, { hint, value: chosen, ...attributes } = {}) =>
  labelled(label, h("select", { name, ...attributes },
    choices.map(([value, text = value]) => h("option", { value, selected: value === chosen }, text))), { hint });

/** @type {(name: string, label: string) => HTMLElement} */
export const checkbox = (name, label) => h("label", { class: "check" }, h("input", { name, type: "checkbox" }), label);

/** @type {(...fields: Child[]) => HTMLElement} */
export const side = (...fields) => h("div", { class: "fields" }, fields);

/** Reads a moment, which is typed in the browser's time zone. @type {(typed?: string) => string | undefined} */
export const instant = (typed) => (typed ? new Date(typed).toISOString() : undefined);

export const zoneNote = () => note(t("Times are in this browser's zone, {0}.", Intl.DateTimeFormat().resolvedOptions().timeZone));

/** Reads a field that holds a list. @type {(typed: string | undefined, separator?: RegExp) => string[]} */
export const listOf = (typed = "", separator = /[,，]/) => typed.split(separator).map((item) => item.trim()).filter(Boolean);

/** Reads a field that holds one id a line: an id may have a comma in it. @type {(typed?: string) => string[]} */
export const linesOf = (typed) => listOf(typed, /\n/);
