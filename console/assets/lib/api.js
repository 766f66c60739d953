import { t } from "./i18n.js";
import { currentKey, signOut } from "./session.js";

/** A refusal, by the server or by a form. */
export class Problem extends Error {
  /** @param {{detail: string, code?: string, errors?: {location: string}[]}} problem */
  constructor({ detail, code = "", errors = [] }) {
    super(detail);
    this.code = code;
    this.fields = errors.map((error) => error.location.replace(/^(body|query)\./, ""));
  }
}

/** @type {(field: string, detail: string) => Problem} */
export const invalid = (field, detail) => new Problem({ detail, errors: [{ location: field }] });

/** A template tag that keeps each value within one segment of a path. @type {(parts: TemplateStringsArray, ...values: string[]) => string} */
export function path(parts, ...values) {
  // A browser resolves these even when they are escaped, and would call another route.
  if (values.some((value) => /^\.{0,2}$/.test(value))) throw new Problem({ detail: t("A browser cannot ask for this id.") });
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** Leaves out what is empty, and repeats a list. @type {(address: string, query?: Query) => string} */
export function withQuery(address, query = {}) {
  const search = new URLSearchParams();
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values].flat()) if (value !== undefined && value !== "") search.append(name, String(value));
  }
  return search.size ? `${address}?${search}` : address;
}

/** The last write to each module, so that a read sees it on any replica. @type {Map<string, string>} */
const positions = new Map();

/** @type {(address: string, request?: {method?: string, body?: BodyInit, headers?: Record<string, string>}) => Promise<Response>} */
export async function call(address, request = {}) {
  const headers = new Headers({ Authorization: `Bearer ${currentKey()}`, ...request.headers });
  if (!request.method && positions.size) headers.set("Shopbell-Position", [...positions.values()].join());
  // The address is made relative, for a proxy that serves Shopbell under a prefix.
  const response = await fetch(`.${address}`, { ...request, headers, cache: "no-store" }).catch(() => {
    throw new Problem({ detail: t("The server cannot be reached.") });
  });
  const position = response.headers.get("Shopbell-Position");
  if (position) positions.set(position.split(":")[0], position);
  if (response.ok) return response;
  if (response.status === 401 && currentKey()) signOut();
  throw new Problem(await response.json().catch(() => ({ detail: `HTTP ${response.status}` })));
}

/** @type {<T>(address: string, query?: Query) => Promise<T>} */
export const get = async (address, query) => (await call(withQuery(address, query))).json();

/** @type {(prefix: string) => string} */
export const randomID = (prefix) =>
  prefix + Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * The last write, if it has not succeeded. Trying it again soon uses the same key, and so cannot do it twice;
 * after another write, or a minute, the same press is meant anew.
 * @type {{write: string, key: string, at: number} | undefined}
 */
let unsettled;

/** @type {<T>(method: string, address: string, data?: object) => Promise<T>} */
export async function send(method, address, data) {
  const body = data && JSON.stringify(data);
  const write = address + body;
  const key = unsettled?.write === write && Date.now() - unsettled.at < 60_000 ? unsettled.key : randomID("console-");
  unsettled = { write, key, at: Date.now() };
  const response = await call(address, { method, body, headers: { "Content-Type": "application/json", "Idempotency-Key": key } });
  const reply = await response.json();
  unsettled = undefined;
  return reply;
}

/** @type {<T>(address: string, data?: object) => Promise<T>} */
export const post = (address, data = {}) => send("POST", address, data);

/** @type {<T>(address: string, file: File) => Promise<T>} */
export const upload = async (address, file) =>
  (await call(address, { method: "POST", body: file, headers: { "Content-Type": "text/csv" } })).json();

/** Saves a list as CSV. A plain link could not carry the key. @type {(name: string, address: string, query: Query) => Promise<void>} */
export async function download(name, address, query) {
  const response = await call(withQuery(address, query), { headers: { Accept: "text/csv" } });
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
