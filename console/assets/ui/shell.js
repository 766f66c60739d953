// What surrounds every screen.

import { h } from "../lib/dom.js";
import { chinese, switchLanguage, t } from "../lib/i18n.js";
import { href } from "../lib/route.js";
import { currentKey, signOut } from "../lib/session.js";
import { icon } from "./icons.js";

const root = document.documentElement;
const themeItem = "shopbell.theme";
root.dataset.theme = localStorage.getItem(themeItem) ?? "";

/** Switching back to the system's theme follows the system again. */
function switchTheme() {
  const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  root.dataset.theme = root.dataset.theme === other ? "" : other;
  localStorage.setItem(themeItem, root.dataset.theme);
}

/** @type {(name: "theme" | "leave", label: string, click: () => void) => HTMLElement} */
const iconButton = (name, label, click) => h("button", { class: "quiet", title: label, "aria-label": label, click }, icon(name));

export const brand = () => h("div", { class: "brand" }, h("img", { src: "console/logo.svg", alt: "", width: 28, height: 28 }), "Shopbell");

export const preferences = () =>
  h("div", { class: "preferences" },
    h("button", { class: "quiet", lang: chinese ? "en" : "zh-CN", click: switchLanguage }, chinese ? "English" : "中文"),
    iconButton("theme", t("Light or dark"), switchTheme),
    currentKey() && iconButton("leave", t("Sign out"), signOut));

/** @type {["sales" | "orders" | "messages" | "system" | "api", string][]} */
const sections = [["sales", t("Sales")], ["orders", t("Orders")], ["messages", t("Messages")], ["system", t("System")], ["api", "API"]];

/** @type {(screen: string, content: Child) => HTMLElement} */
export function shell(screen, content) {
  const main = h("main", { tabindex: -1 }, content);
  const current = sections.find(([name]) => screen.startsWith(name));
  document.title = current ? `${current[1]} · Shopbell` : "Shopbell";
  return h("div", { class: "shell" },
    h("button", { class: "skip", click: () => main.focus() }, t("Skip to content")),
    h("aside", { class: "sidebar" },
      brand(),
      h("nav", { class: "sections" }, sections.map(([name, label]) =>
        h("a", { href: href(name), "aria-current": name === current?.[0] && "page" }, icon(name), label))),
      preferences()),
    main);
}
