import { words } from "./words.js";
import { zh } from "./zh.js";

const item = "shopbell.language";

export const chinese = (localStorage.getItem(item) ?? navigator.language).startsWith("zh");

/** English keeps the browser's own way with dates and numbers, if that is an English one. */
export const locale = chinese ? "zh-CN" : navigator.language.startsWith("en") ? navigator.language : "en";

export function switchLanguage() {
  localStorage.setItem(item, chinese ? "en" : "zh");
  location.reload();
}

/**
 * Translates a phrase, and puts the values in place of {0}, {1}. The type checker refuses a phrase that has no Chinese.
 * @type {(phrase: keyof typeof zh, ...values: string[]) => string}
 */
export const t = (phrase, ...values) => (chinese ? zh[phrase] : phrase).replace(/\{(\d)\}/g, (_, index) => values[index]);

/** Names one of the API's codes. One that the console does not know is shown as it is. @type {(code: string) => string} */
export const word = (code) => words.get(code)?.[chinese ? 1 : 0] ?? code;

/** @type {(code: string) => Tone} */
export const toneOf = (code) => words.get(code)?.[2] ?? "";
