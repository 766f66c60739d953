import { path, post, send, upload } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { number, time } from "../../lib/format.js";
import { t, word } from "../../lib/i18n.js";
import { go } from "../../lib/route.js";
import { legend, meter } from "../../ui/charts.js";
import { csvFile, instant, linesOf, moment, select, side, textArea, zoneNote } from "../../ui/fields.js";
import { confirmButton, dialogButton, fileOf, form, toast } from "../../ui/forms.js";
import { badge, card, heading, linkButton, note, row, table } from "../../ui/parts.js";
import { paged } from "../../ui/remote.js";
import { letterFields, withPreview } from "./letter.js";
import { messagesHeading } from "./list.js";

/** @param {Campaign} campaign */
function progress({ counts: { accepted, failed, suppressed, scheduled, cancelled, pending, reasons } }) {
  const some = (/** @type {Record<string, number>} */ shares) => Object.fromEntries(Object.entries(shares).filter(([, count]) => count > 0));
  const sent = accepted - failed;
  return [meter({ sent, failed, suppressed, scheduled, cancelled, pending }), legend(some({ sent, failed, ...reasons, scheduled, cancelled, pending }))];
}

/** @param {Campaign} campaign */
function actions({ id, status, counts }) {
  const address = path`/v1/notification/campaigns/${id}`;
  return row(
    status === "draft" && dialogButton(t("Add recipients"), {
      fields: () => csvFile("file", t("CSV file"), { required: true, hint: t("With a user_id column. Other columns fill in {{name}} in the text.") }),
      async submit(_, node) {
        /** @type {{added: number}} */
        const { added } = await upload(`${address}/recipients`, fileOf(node, "file"));
        toast(t("Recipients added: {0}.", number(added)));
      },
    }),
    status === "draft" && counts.recipients > 0 && dialogButton(t("Start"), {
      fields: () => h("p", {}, t("Recipients: {0}.", number(counts.recipients))),
      submit: () => post(`${address}/start`),
    }),
    (["draft", "scheduled", "sending"].includes(status) || counts.scheduled > 0) &&
      confirmButton(t("Stop"), t("Those whom it has not reached will not get it."), () => send("DELETE", address)));
}

/** @type {View} */
export const campaigns = () => [
  messagesHeading(linkButton(t("New campaign"), "messages/campaigns/new", {}, "primary")),
  card("", paged({ from: "/v1/notification/campaigns", none: t("No campaigns yet. One notifies a list of users on every channel, within their daily cap."), every: 2000 },
    (/** @type {Campaign[]} */ items) => table(items, [
      [t("Campaign"), (campaign) => [h("strong", {}, campaign.title), note(time(campaign.send_at ?? campaign.created_at))]],
      [t("Status"), (campaign) => badge(campaign.status)],
      [t("Progress"), progress],
      [t("Recipients"), (campaign) => number(campaign.counts.recipients), "figure"],
      ["", actions, "figure"],
    ]))),
];

/** @param {Params} values */
async function create({ user_ids, send_at, ...rest }) {
  await post("/v1/notification/campaigns", { ...rest, send_at: instant(send_at), ...(user_ids ? { user_ids: linesOf(user_ids) } : { draft: true }) });
  go("messages/campaigns");
}

/** @type {View} */
export const newCampaign = () => [
  heading(t("New campaign")),
  withPreview(form([
    letterFields(),
    textArea("user_ids", t("Users"), { hint: t("One id a line. Leave it empty for a draft, to which you can add a CSV file.") }),
    side(
      select("category", t("Category"), ["marketing", "transactional"].map((category) => [category, word(category)])),
      select("on_cap", t("At the daily cap"), [["drop", t("Leave the user out")], ["defer", t("Send the next day")]])),
    moment("send_at", t("Send at"), { hint: t("At once, if empty.") }),
    zoneNote(),
  ], t("Create the campaign"), create, linkButton(t("Back"), "messages/campaigns"))),
];
