import { call, invalid, Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/i18n.js";
import { signIn } from "../lib/session.js";
import { input } from "../ui/fields.js";
import { form } from "../ui/forms.js";
import { card } from "../ui/parts.js";
import { brand, preferences } from "../ui/shell.js";

/** @param {Params} values */
async function check({ key = "" }) {
  const refused = invalid("key", t("This key does not open the console."));
  if (/[^ -~]/.test(key)) throw refused; // no header could carry it
  await call("/v1/status", { headers: { Authorization: `Bearer ${key}` } }).catch((error) => {
    throw error instanceof Problem && ["unauthorized", "forbidden"].includes(error.code) ? refused : error;
  });
  signIn(key);
}

export const gate = () =>
  h("main", { class: "gate" },
    brand(),
    card("", [
      h("h1", {}, t("Sign in")),
      form(input("key", t("API key"), {
        type: "password", required: true, autocomplete: "current-password",
        hint: t("It is SHOPBELL_API_KEY, or the file api-key in the data folder. Only this tab keeps it."),
      }), t("Sign in"), check),
    ]),
    preferences());
