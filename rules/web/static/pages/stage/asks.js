// What the table is waiting for, and from whom.

import { askedIn } from "../../lib/asks/answers.js";
import { el } from "../../lib/render.js";
import { capital, listed } from "../../lib/words.js";

/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */

const MOST_LINES = 3;

/** @param {ToldDuel} told */
export function asksView(told) {
  /** @type {Map<string, Set<string>>} */
  const wanted = new Map();
  for (const ask of told.asks) {
    const words = wording(ask, told);
    wanted.set(words, (wanted.get(words) ?? new Set()).add(askedIn(ask).who ?? "Keeper"));
  }
  const lines = [...wanted].map(([words, who]) =>
    el("li", null, el("b", null, listed(who)), " ", el("span", null, words)),
  );
  return el("ul", { id: "asks", "aria-label": "What is asked for" }, lines.slice(0, MOST_LINES));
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
