// Amounts move between minor units and decimals as text, so nothing is ever rounded.

import { get, invalid } from "./api.js";
import { locale, t } from "./i18n.js";

/** ISO 4217's minor digits. @type {Record<string, number>} */
const digits = await get("/console/currencies.json");

export const currencies = Object.keys(digits);

/** @type {(amount: number, currency: string) => string} */
export function decimal(amount, currency) {
  const places = digits[currency];
  const text = String(amount).padStart(places + 1, "0");
  return places ? `${text.slice(0, -places)}.${text.slice(-places)}` : text;
}

/** @type {(amount: number, currency: string) => string} */
export function money(amount, currency) {
  const places = digits[currency];
  if (places === undefined) return t("{0} minor units of {1}", String(amount), currency);
  const format = new Intl.NumberFormat(locale, { style: "currency", currency, minimumFractionDigits: places, maximumFractionDigits: places });
  return format.format(/** @type {`${number}`} */ (decimal(amount, currency)));
}

/**
 * Reads what was typed into a field. A comma may be the decimal mark, except where it could be setting off thousands.
 * @type {(field: string, typed: string, currency: string) => number}
 */
export function minorUnits(field, typed, currency) {
  const places = digits[currency];
  const [, whole, fraction = ""] = typed.normalize("NFKC").trim().match(/^(\d+)(?:(?:\.|,(?!\d{3}$))(\d+))?$/) ?? [];
  const amount = Number(whole + fraction.padEnd(places, "0"));
  if (fraction.length > places || !Number.isSafeInteger(amount)) {
    throw invalid(field, t("Write an amount of {0} like {1}, with no thousands separator.", currency, decimal(1250 * 10 ** places, currency)));
  }
  return amount;
}
