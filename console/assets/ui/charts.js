import { h, svg } from "../lib/dom.js";
import { number, sum, timeOfDay } from "../lib/format.js";
import { toneOf, word } from "../lib/i18n.js";

/** @typedef {Record<string, number>} Shares Amounts by the API's code for them, which gives each its name and colour. */
/** @typedef {{at: number, shares: Shares}} Sample */

/** @type {(shares: Shares) => number} */
const total = (shares) => sum(Object.values(shares), (amount) => amount);

/** @type {(shares: Shares) => string} */
const describe = (shares) => Object.entries(shares).map(([code, amount]) => `${word(code)} ${number(amount)}`).join(", ");

/** @type {(shares: Shares) => HTMLElement} */
export const legend = (shares) =>
  h("ul", { class: "legend" }, Object.entries(shares).map(([code, amount]) =>
    h("li", { class: toneOf(code) }, word(code), " ", h("strong", {}, number(amount)))));

/** One bar, divided. @param {Shares} shares */
export function meter(shares) {
  let x = 0;
  return svg("svg", { class: "meter", viewBox: `0 0 ${total(shares) || 1} 1`, preserveAspectRatio: "none", role: "img", "aria-label": describe(shares) },
    svg("title", {}, describe(shares)),
    Object.entries(shares).map(([code, width]) => svg("rect", { class: toneOf(code), x: (x += width) - width, width, height: 1 })));
}

/** The top of an axis whose middle is a round number too. @param {number} highest */
function ceiling(highest) {
  const half = Math.max(highest / 2, 1);
  const step = Math.max(10 ** Math.floor(Math.log10(half)) / 2, 1);
  return 2 * Math.ceil(half / step) * step;
}

/**
 * Stacked areas over time, the first share at the bottom, above a bar of the key's shares.
 * The labels are HTML, so they keep their size as the plot stretches.
 * @type {(label: string, samples: Sample[], key: Shares) => HTMLElement}
 */
export function areas(label, samples, key) {
  const [first, last] = [samples[0], samples[samples.length - 1]];
  const points = first === last ? [{ ...first, at: first.at - 1000 }, last] : samples;
  const [from, span] = [points[0].at, last.at - points[0].at || 1];
  const top = ceiling(Math.max(...points.map(({ shares }) => total(shares))));
  let floor = points.map(() => 0);
  /** @type {(heights: number[]) => string[]} */
  const outline = (heights) => heights.map((height, i) => `${(100 * (points[i].at - from)) / span},${100 - (100 * height) / top}`);
  const bands = Object.keys(key).map((code) => {
    const below = outline(floor).reverse();
    floor = floor.map((height, i) => height + (points[i].shares[code] ?? 0));
    return svg("path", { class: toneOf(code), d: `M${[...outline(floor), ...below].join(" ")}z` });
  });
  return h("figure", {},
    h("div", { class: "plot" },
      h("div", { class: "axis y" }, [top, top / 2, 0].map((tick) => h("span", {}, number(tick)))),
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label },
        bands, [0, 50, 100].map((y) => svg("line", { x1: 0, x2: 100, y1: y, y2: y }))),
      h("div", { class: "axis x" }, [from, last.at].map((at) => h("span", {}, timeOfDay(at))))),
    meter(key),
    legend(key));
}
