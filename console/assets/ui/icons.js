import { svg } from "../lib/dom.js";

const outlines = {
  sales: "M13 3 5 14h6l-1 7 9-11h-6z",
  orders: "M4 8l8-4 8 4v8l-8 4-8-4zM4 8l8 4 8-4M12 12v8",
  messages: "M4 6h16v12H4zM4 7l8 6 8-6",
  system: "M3 12h4l3-7 4 14 3-7h4",
  api: "M8 7l-5 5 5 5M16 7l5 5-5 5M13 6l-2 12",
  theme: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16v16M12 9h7M12 15h7M12 12h8",
  leave: "M10 5H5v14h5M15 8l4 4-4 4M19 12H10",
};

/** @param {keyof typeof outlines} name */
export const icon = (name) => svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: outlines[name] }));
