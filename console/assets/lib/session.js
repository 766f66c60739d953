// The key lasts as long as the tab. Signing in or out tells the page by a "session" event.

const item = "shopbell.key";

export const currentKey = () => sessionStorage.getItem(item);

/** @param {string} key */
export function signIn(key) {
  sessionStorage.setItem(item, key);
  dispatchEvent(new Event("session"));
}

export function signOut() {
  sessionStorage.removeItem(item);
  dispatchEvent(new Event("session"));
}
