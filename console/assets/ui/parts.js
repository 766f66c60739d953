// The pieces that screens are made of.

import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { chinese, toneOf, word } from "../lib/i18n.js";
import { currentRoute, href } from "../lib/route.js";

/** @type {(title: string, more?: {status?: Child, about?: Child, actions?: Child}) => HTMLElement} */
export const heading = (title, { status, about, actions } = {}) =>
  h("header", { class: "heading" },
    h("div", {}, h("div", { class: "row" }, h("h1", {}, title), status), about && h("p", {}, about)),
    row(actions));

/** @type {(screens: Record<string, string>) => HTMLElement} */
export const tabs = (screens) =>
  h("nav", { class: "tabs" }, Object.entries(screens).map(([screen, label]) =>
    h("a", { href: href(screen), "aria-current": screen === currentRoute().screen && "page" }, label)));

/** @type {(title: Child, content: Child, actions?: Child) => HTMLElement} */
export const card = (title, content, actions) =>
  h("section", { class: "card" }, title && h("header", {}, h("h2", {}, title), actions), content);

/** @type {(className: string) => (...children: Child[]) => HTMLElement} */
const box = (className) => (...children) => h("div", { class: className }, children);

export const row = box("row");
export const stack = box("stack");
export const columns = box("columns");
export const mainAndSide = box("columns uneven");
export const entries = box("entries");
export const empty = box("empty");

/** @type {(...text: Child[]) => HTMLElement} */
export const note = (...text) => h("small", {}, text);

/** @type {(text?: string) => Child} */
export const code = (text) => text && h("code", {}, text);

/** @type {(value: unknown) => HTMLElement} */
export const json = (value) => h("pre", {}, JSON.stringify(value, null, 2));

/** @type {(status: string, label?: string) => HTMLElement} */
export const badge = (status, label = word(status)) => h("span", { class: `badge ${toneOf(status)}` }, label);

/** @type {(label: Child, screen: string, query?: Query) => HTMLElement} */
export const link = (label, screen, query) => h("a", { href: href(screen, query) }, label);

/** @type {(label: string, screen: string, query?: Query, style?: string) => HTMLElement} */
export const linkButton = (label, screen, query, style = "") => h("a", { class: `button ${style}`, href: href(screen, query) }, label);

/** @type {(tone: Tone, ...content: Child[]) => HTMLElement} */
export const notice = (tone, ...content) => h("div", { class: `notice ${tone}`, role: tone === "bad" && "alert" }, content);

/** The server explains in English, so Chinese puts its own name for the code first. @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Problem)) {
    reportError(error);
    return String(error);
  }
  return chinese && word(error.code) !== error.code ? `${word(error.code)}：${error.message}` : error.message;
}

/** Leaves out those with no value. @type {(pairs: [string, Child][]) => HTMLElement} */
export const facts = (pairs) =>
  h("dl", { class: "facts" }, pairs.map(([name, value]) => value && [h("dt", {}, name), h("dd", {}, value)]));

/** @type {(pairs: [string, string][]) => HTMLElement} */
export const stats = (pairs) =>
  h("dl", { class: "stats" }, pairs.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))));

/** @type {<T>(rows: T[], columns: Column<T>[]) => HTMLElement} */
export const table = (rows, columns) =>
  h("table", {},
    h("thead", {}, h("tr", {}, columns.map(([label, , style]) => h("th", { scope: "col", class: style }, label)))),
    h("tbody", {}, rows.map((item) =>
      h("tr", {}, columns.map(([label, cell, style]) => h("td", { class: style, "data-label": label }, h("div", {}, cell(item))))))));

/** Its content is built when it is first opened. @type {(summary: Child, content: () => Child) => HTMLElement} */
export function disclosure(summary, content) {
  const details = h("details", {}, h("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(stack(content())), { once: true });
  return details;
}
