import { get } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { time } from "../../lib/format.js";
import { toneOf } from "../../lib/i18n.js";
import { badge, code, disclosure, json, note } from "../../ui/parts.js";

/** @typedef {LogEvent & {module: string}} Step */

/** Every event of one purchase or send, from every module's log, oldest first. @type {(correlation_id: string) => Promise<Step[]>} */
export async function loadStory(correlation_id) {
  /** @type {Status} */
  const { heads } = await get("/v1/status");
  const logs = await Promise.all(Object.keys(heads).map(async (module) => {
    /** @type {Page<LogEvent>} */
    const { items } = await get(`/v1/${module}/events`, { correlation_id, limit: 1000 });
    return items.map((event) => ({ ...event, module }));
  }));
  const steps = logs.flat();
  const byID = new Map(steps.map((step) => [`${step.module}:${step.position}`, step]));
  // Within one millisecond, a cause comes before its effects.
  /** @type {(step?: Step) => number} */
  const depth = (step) => (step ? 1 + depth(byID.get(step.causation_id)) : 0);
  return steps.sort((a, b) => Date.parse(a.at) - Date.parse(b.at) || depth(a) - depth(b));
}

/** @param {Step[]} steps */
export const timeline = (steps) =>
  h("ol", { class: "timeline" }, steps.map((step) =>
    h("li", { class: toneOf(step.module) }, disclosure([badge(step.module), code(step.type), note(time(step.at))], () => json(step.data)))));
