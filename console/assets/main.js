import { fill } from "./lib/dom.js";
import { locale, t } from "./lib/i18n.js";
import { currentRoute } from "./lib/route.js";
import { currentKey, signIn } from "./lib/session.js";
import { campaigns, newCampaign } from "./screens/messages/campaigns.js";
import { messages } from "./screens/messages/list.js";
import { user } from "./screens/messages/user.js";
import { write } from "./screens/messages/write.js";
import { moneyOwed, orders, payments } from "./screens/orders/lists.js";
import { order } from "./screens/orders/order.js";
import { reference } from "./screens/reference/reference.js";
import { newSale } from "./screens/sales/create.js";
import { sales } from "./screens/sales/list.js";
import { sale } from "./screens/sales/sale.js";
import { gate } from "./screens/sign-in.js";
import { events } from "./screens/system/events.js";
import { health } from "./screens/system/health.js";
import { toasts } from "./ui/forms.js";
import { empty, explain, notice } from "./ui/parts.js";
import { shell } from "./ui/shell.js";

/** @type {Map<string, View>} */
const screens = new Map([
  ["sales", sales],
  ["sales/new", newSale],
  ["sales/sale", sale],
  ["orders", orders],
  ["orders/owed", moneyOwed],
  ["orders/payments", payments],
  ["orders/order", order],
  ["messages", messages],
  ["messages/write", write],
  ["messages/campaigns", campaigns],
  ["messages/campaigns/new", newCampaign],
  ["messages/user", user],
  ["system", health],
  ["system/events", events],
  ["api", reference],
]);

/** @type {(screen: string, params: Params) => Child} */
function content(screen, params) {
  try {
    return screens.get(screen)?.(params) ?? empty(t("There is no such page."));
  } catch (error) {
    return notice("bad", explain(error));
  }
}

function draw() {
  const { screen, params } = currentRoute();
  if (screen === "sign-in") {
    // The demo's link. A browser never sends a fragment to a server.
    history.replaceState(null, "", "#/");
    return signIn(params.key ?? "");
  }
  fill(document.body, currentKey() ? shell(screen, content(screen, params)) : gate(), toasts);
  scrollTo(0, 0);
  /** @type {HTMLElement} */ (document.querySelector(".gate input") ?? document.querySelector("main")).focus({ preventScroll: true });
}

document.documentElement.lang = locale;
addEventListener("hashchange", draw);
addEventListener("session", draw);
draw();
