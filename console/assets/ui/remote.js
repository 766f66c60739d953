// Content that comes from the server, with its loading, failed and empty states.

import { get } from "../lib/api.js";
import { fill, h, slot } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { empty, explain, notice, row } from "./parts.js";

/** Loads everything on the screen again, as after a write. */
export function refresh() {
  for (const node of document.querySelectorAll(".remote")) node.dispatchEvent(new Event("refresh"));
}

/**
 * Loads now, at each refresh and, while it can be seen, every so many milliseconds.
 * A failure leaves what was last loaded in view, under the error.
 * @template T
 * @param {() => Promise<T>} load
 * @param {(data: T) => Child} draw
 * @param {number} [every]
 */
export function remote(load, draw, every) {
  const content = slot(draw);
  return following(load, content.show, content.node, every);
}

/**
 * As remote, for content that updates its own parts.
 * @template T
 * @param {() => Promise<T>} load
 * @param {(data: T) => void} show
 * @param {HTMLElement} content
 * @param {number} [every]
 */
export function following(load, show, content, every) {
  const node = h("div", { class: "remote stack", refresh: update }, h("div", { class: "loading", role: "status", "aria-label": t("Loading") }));
  const failure = slot((/** @type {string} */ text) => notice("bad", text, h("button", { click: update }, t("Try again"))));
  let latest = 0;
  let timer = 0;

  async function update() {
    const turn = ++latest;
    clearTimeout(timer);
    try {
      const data = await load();
      if (turn !== latest) return;
      show(data);
      if (content.parentNode !== node) fill(node, content);
      failure.node.remove();
    } catch (error) {
      if (turn !== latest) return;
      failure.show(explain(error));
      if (content.parentNode !== node) fill(node);
      if (failure.node.parentNode !== node) node.prepend(failure.node);
    }
    if (every) timer = setTimeout(tick, every);
  }

  function tick() {
    if (!node.isConnected) return;
    if (document.hidden) timer = setTimeout(tick, every);
    else update();
  }

  update();
  return node;
}

/**
 * One of the API's lists, a page at a time.
 * @template T
 * @param {{from: string, query?: Query, none: Child, every?: number}} list
 * @param {(items: T[]) => Child} draw
 */
export function paged({ from, query, none, every }, draw) {
  /** @type {string[]} */
  const cursors = [];
  /** @type {(label: string, move: () => void) => HTMLElement} */
  const turner = (label, move) => h("button", { click() { move(); node.dispatchEvent(new Event("refresh")); } }, label);
  const node = remote(
    () => /** @type {Promise<Page<T>>} */ (get(from, { ...query, cursor: cursors.at(-1) })),
    ({ items, next_cursor: next }) => [
      items.length ? draw(items) : empty(none),
      (cursors.length > 0 || next) && row(
        cursors.length > 0 && turner(t("Previous"), () => cursors.pop()),
        next && turner(t("Next"), () => cursors.at(-1) === next || cursors.push(next))),
    ],
    every);
  return node;
}
