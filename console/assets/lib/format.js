import { h } from "./dom.js";
import { locale } from "./i18n.js";

export const number = new Intl.NumberFormat(locale).format;

const day = /** @type {const} */ ({ month: "short", day: "numeric" });
const hour = /** @type {const} */ ({ hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" });
const thisYear = new Intl.DateTimeFormat(locale, { ...day, ...hour });
const anyYear = new Intl.DateTimeFormat(locale, { ...day, ...hour, year: "numeric" });

export const timeOfDay = new Intl.DateTimeFormat(locale, hour).format;

/** In the browser's time zone. @param {string} instant */
export function dateTime(instant) {
  const date = new Date(instant);
  return (date.getFullYear() === new Date().getFullYear() ? thisYear : anyYear).format(date);
}

/** @type {(instant?: string) => Child} */
export const time = (instant) => instant && h("time", { datetime: instant, title: instant }, dateTime(instant));

/** @type {<T>(items: T[], value: (item: T) => number) => number} */
export const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
