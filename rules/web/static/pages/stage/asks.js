// What the table is waiting for, and from whom.

import { askedIn } from "../../lib/asks/answers.js";
import { HURRY_S, lastCall, secondsLeft } from "../../lib/asks/time-left.js";
import { el } from "../../lib/render.js";
import { capital, listed } from "../../lib/words.js";

/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */
/** @import { Feed } from "../../lib/feed.js" */

const MOST_LINES = 3;

/** @param {ToldDuel} told @param {Feed} feed */
export function asksView(told, feed) {
  /** @type {Map<string, Set<string>>} */
  const wanted = new Map();
  for (const ask of told.asks) {
    const left = secondsLeft(ask.deadline, feed, HURRY_S);
    const words = wording(ask, told) + (left === null ? "" : ` · ${left} s`);
    wanted.set(words, (wanted.get(words) ?? new Set()).add(askedIn(ask).who ?? "Keeper"));
  }
  const lines = [...wanted].map(([words, who]) => pill("li", listed(who), words));
  return el(
    "ul",
    { id: "asks", "aria-label": "What is asked for" },
    warnings(told.duel, feed),
    lines.slice(0, MOST_LINES),
  );
}

/** @param {"li" | "li.urgent"} kind @param {string} head @param {string} words */
const pill = (kind, head, words) => el(kind, null, el("b", null, head), " ", el("span", null, words));

/** @param {Api.Duel} duel @param {Feed} feed */
function warnings(duel, feed) {
  const left = lastCall(duel, feed);
  const then = duel.keeper ? "The Keeper will rule." : "The call stands.";
  return [
    left !== null && pill("li.urgent", "Last call", `The fight’s off in ${left} s`),
    duel.disputed &&
      pill("li.urgent", "Disputed", `Word came late that ${duel.disputed_by} drew first. ${then}`),
  ];
}

/** @param {Api.Asking} ask @param {ToldDuel} told */
function wording(ask, told) {
  const { throw: thrown, by } = ask;
  if (!thrown) return askedIn(ask).label;
  if (by === "confirming") return "One die wants a second look";
  const seat = told.seatOf(thrown.who);
  if (by === "cup" && !seat?.tray && seat?.cup_down && seat.dice !== "spoilt") return "Lift your cup";
  if (by === "cup" && !seat?.tray && told.race?.throws.some(({ key }) => key === thrown.key))
    return "Slam your cup, and lift it";
  return `${capital(thrown.label)}: ${by === "typing" ? "show" : "throw"} ${thrown.words}`;
}
