// Draw! before an audience: the headlines of a round, and how it was settled.

import { firstSlamHeadline } from "../../lib/audience/headline.js";
import { capital, listed, verb } from "../../lib/words.js";
import { shotTickets, totalsPanel } from "./countdown.js";
import { dataOf } from "./events.js";

/** @import { Headline } from "../../lib/audience/headline.js" */
/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */
/** @import { StageParts } from "../stage-parts.js" */

/** @param {ToldDuel} told @returns {Headline | null} */
function roundHeadline(told) {
  if (!told.draw) return null;
  const last = told.round.findLast(({ kind }) => kind !== "damage");
  if (!last || ["lineup", "draw"].includes(last.kind))
    return firstSlamHeadline(told, whatDecides(told.draw.slammed));
  if (last.kind === "totals")
    return { big: `${verb(last.data.leaders, "fire")} first`, small: slamAgainstTotals(told) };
  if (last.kind === "wound")
    return { big: `${last.data.name} is ${last.data.state}`, small: last.why.at(-1) ?? "" };
  if (last.kind === "held") return { big: "Shot held", small: last.text };
  if (last.kind === "result") return { big: "The smoke clears", small: summary(told) };
  return null;
}

/** @param {string[]} slammed */
function whatDecides(slammed) {
  if (slammed.length > 1) return "Now the totals say who fires first.";
  return slammed.length
    ? `Nobody else drew in time, so ${slammed[0]} fires first.`
    : "The highest Quick Draw fires first.";
}

/**
 * Squares the slam with the totals, which is what puzzles a newcomer.
 * @param {ToldDuel} told
 */
function slamAgainstTotals({ round, draw }) {
  const [found] = dataOf(round, "totals");
  if (!found) return "";
  const { leaders, totals } = found;
  const [best, next] = totals;
  if (!next) return `${best.name} drew alone, and so shoots before anyone who held.`;
  if (leaders.length > 1) return `${listed(leaders)} tie on ${best.total}, and fire together.`;
  const first = totals.find(({ name }) => name === draw?.first);
  if (!first) return `A dead heat, but ${best.name} has the higher total: ${best.total} to ${next.total}.`;
  if (first === best)
    return `${best.name} has the first slam and the higher total: ${best.total} to ${next.total}.`;
  return `${first.name} slammed first, but ${best.name} has the higher total: ${best.total} to ${first.total}.`;
}

/** @param {ToldDuel} told */
function summary(told) {
  const result = told.round.findLast(({ kind }) => kind === "result");
  if (!told.draw) return result?.why[0] ?? "";
  if (result?.text.includes("tiebreak")) return capital(result.why[0]);
  const [shots, hits] = [dataOf(told.round, "shot"), dataOf(told.round, "damage")];
  if (!hits.length) return shots.length ? "Not one shot found its mark." : "";
  const [opener, winners] = [shots[0], told.outcome?.winners ?? []];
  const decider = winners.length ? hits.findLast(({ by }) => winners.includes(by)) : hits[0];
  if (!decider || opener.simultaneous || decider.by === opener.by) return slamAgainstTotals(told);
  return `${opener.by} fired first, but ${decider.by} ${winners.length ? "finished it" : "was first to hit"}.`;
}

/** @type {StageParts} */
export const drawStage = {
  roundOpener: "lineup",
  roundOfAnswer: ({ key }) => Number(key.match(/^r(\d+)\./)?.[1]) || null,
  holdMs: { totals: 2200 },
  headline: roundHeadline,
  summary,
  besideSlam: totalsPanel,
  belowSlam: shotTickets,
  statsOffPoster: ["Total"],
  isCold: ({ setup }) => (setup.temperature_c ?? Infinity) <= 0 || (setup.temperature_f ?? Infinity) <= 32,
};
