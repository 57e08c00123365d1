// Single rolls on the stage and the overlay. They give way to a facedown.

import { el, redrawWithin } from "../../lib/render.js";
import { resultView, titleOf, waitingWords } from "./result.js";

/** @import { Feed } from "../../lib/feed.js" */

const SHOWN_S = 15;
const MOST_SHOWN = 8;

/**
 * @param {Feed} feed
 * @param {{ waiting: boolean }} shown Whether rolls with no result yet are shown too, between duels.
 */
export function rollsView(feed, { waiting }) {
  if (feed.lost || ["facedown", "window"].includes(feed.duel?.phase ?? "")) return null;
  const fighting = feed.duel !== null && !feed.duel.outcome;
  const all = feed.latest.rolls?.rolls ?? [];
  const left = Math.max(...all.map((it) => (it.outcome && it.changed) ?? -Infinity)) + SHOWN_S - feed.now();
  // Results that came together, as when everyone rolls, leave together.
  const since = feed.now() + left - 3 * SHOWN_S;
  const fresh = all.filter((it) =>
    it.outcome ? left > 0 && (it.changed ?? -Infinity) > since : waiting && !fighting,
  );
  if (left > 0) redrawWithin(left * 1000);
  /** @param {Api.RollView} roll */
  const card = (roll) =>
    el(
      "li.paper",
      { key: roll.id },
      el("h2", {}, titleOf(roll)),
      roll.outcome ? resultView(roll, roll.outcome) : el("p", {}, waitingWords(roll)),
    );
  return el(
    "ul.audience-rolls",
    { "aria-label": "Rolls", "aria-live": "polite" },
    fresh.slice(-MOST_SHOWN).map(card),
  );
}
