// A screen's address is the fragment, such as #/orders?status=paid, so it can be bookmarked and shared.

import { withQuery } from "./api.js";

/** @type {(screen: string, query?: Query) => string} */
export const href = (screen, query) => withQuery(`#/${screen}`, query);

/** @type {(screen: string, query?: Query) => void} */
export function go(screen, query) {
  location.hash = href(screen, query);
}

/** @returns {{screen: string, params: Params}} */
export function currentRoute() {
  const [, screen, search] = location.hash.match(/^#\/([^?]*)(.*)/) ?? [];
  return { screen: screen || "sales", params: Object.fromEntries(new URLSearchParams(search)) };
}
