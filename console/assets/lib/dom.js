// Elements are built from nodes and strings. Nothing is ever parsed as markup.

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens to the event that its name gives; false and undefined are left out.
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(child: Child) => (Node | string)[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  return child ? [child] : [];
}

/** Replaces an element's children. @type {(element: Element, ...children: Child[]) => void} */
export const fill = (element, ...children) => element.replaceChildren(...flatten(children));

/**
 * A part of the page that is drawn again only when its data differs, and then keeps the keyboard's place.
 * @template T
 * @param {(data: T) => Child} draw
 */
export function slot(draw) {
  const node = h("div", { class: "stack" });
  const stops = () => /** @type {HTMLElement[]} */ ([...node.querySelectorAll("a, button, summary")]);
  let drawn = "";
  /** @param {T} data */
  function show(data) {
    const version = JSON.stringify([data]);
    if (version === drawn) return;
    drawn = version;
    const focused = stops().findIndex((stop) => stop === document.activeElement);
    fill(node, draw(data));
    stops()[focused]?.focus({ preventScroll: true });
  }
  return { node, show };
}
