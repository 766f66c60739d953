// Purchases by outcome, from the server's Prometheus counters.

import { call } from "../../lib/api.js";
import { t } from "../../lib/i18n.js";
import { areas } from "../../ui/charts.js";
import { note } from "../../ui/parts.js";
import { remote } from "../../ui/remote.js";

export const samplesKept = 180;

const counter = /^shopbell_http_requests_total\{code="(\w*)",route="POST \/v1\/seckill\/sales\/\{\w+\}\/reservations",status="(\d+)"\} (\S+)$/gm;

/** @type {(code: string, status: string) => string} */
function outcomeOf(code, status) {
  if (!code) return status === "202" ? "queued" : "won";
  return code.endsWith("sold_out") ? "sold_out" : "refused";
}

async function readCounters() {
  /** @type {Record<string, number>} */
  const totals = { won: 0, queued: 0, sold_out: 0, refused: 0 };
  for (const [, code, status, count] of (await (await call("/metrics")).text()).matchAll(counter)) totals[outcomeOf(code, status)] += Number(count);
  return { at: Date.now(), shares: totals };
}

export function outcomes() {
  /** @type {import("../../ui/charts.js").Sample[]} */
  let rates = [];
  /** @type {import("../../ui/charts.js").Sample | undefined} */
  let last;
  return remote(readCounters, (now) => {
    const before = last ?? now;
    const seconds = (now.at - before.at) / 1000 || 1;
    // A restart sets the counters back to zero.
    const rate = Object.entries(now.shares).map(([code, count]) => [code, Math.max(count - before.shares[code], 0) / seconds]);
    rates = [...rates, { at: now.at, shares: Object.fromEntries(rate) }].slice(-samplesKept);
    last = now;
    return [
      areas(t("Requests a second, by outcome"), rates, now.shares),
      note(t("Single purchases in all sales. Totals are this replica's, since it started.")),
    ];
  }, 1000);
}
