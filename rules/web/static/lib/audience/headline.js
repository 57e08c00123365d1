// The few words that say what is happening, and a line for a newcomer that says why.

import { gapOf, listed } from "../words.js";
import { holders } from "./told-duel.js";

/** @import { ToldDuel } from "./told-duel.js" */

/** @typedef {{ big: string, small: string, mood?: "title" | "won" | "calm" | "call" | "shot" | "plain" }} Headline */

/** @type {Record<string, string | undefined>} By the `result` of any game's `shot` event. */
export const SHOT_RESULTS = {
  hit: "Hit!",
  impale: "Clean through!",
  critical: "Critical!",
  miss: "Miss",
  dud: "Dud!",
  jam: "Jammed!",
  ruined: "Cracked!",
  iced: "Frozen!",
  wasted: "Wild",
};

/** @param {string} sentence */
const bare = (sentence) => sentence.replace(/\.$/, "");

/** @param {ToldDuel | null} told @param {string | null} [calledOff] Why the last fight was. @returns {Headline} */
export function headlineOf(told, calledOff) {
  if (!told && calledOff) return { big: "Called off", small: `${calledOff} Who’s next?` };
  if (!told) return { big: "Slamcup", small: "The street is quiet. Who’s next?", mood: "title" };
  if (told.outcome) return ending(told, told.outcome);
  return RACE[told.phase]?.(told) ?? told.parts.headline?.(told) ?? telling(told);
}

/** @param {ToldDuel} told @param {Api.Outcome} outcome @returns {Headline} */
function ending(told, { text, winners }) {
  // A stop inside a name, as in "Dr. Hale", ends no sentence.
  const masked = told.cards.reduce((rest, { name }) => rest.replaceAll(name, "x".repeat(name.length)), text);
  const stop = masked.search(/[.!] /) + 1 || text.length;
  const summary = told.parts.summary?.(told) ?? told.round.findLast(({ kind }) => kind === "result")?.why[0];
  const small = text.slice(stop).trim() || (summary ?? "");
  return { big: bare(text.slice(0, stop)), small, mood: winners.length ? "won" : "calm" };
}

/** @type {Partial<Record<ToldDuel["phase"], (told: ToldDuel) => Headline>>} */
const RACE = {
  readying({ duel, lastRound, parts }) {
    const waiting = duel.waiting_on.length > 0 && `Waiting for ${listed(duel.waiting_on)}`;
    const small = [lastRound && parts.summary?.(lastRound), waiting].filter(Boolean).join(" ");
    return { big: "Rattle your cups", small };
  },
  facedown({ duel, race, jumped }) {
    if (jumped)
      return { big: "False start!", small: `${jumped} jumped the bell, and fires last`, mood: "call" };
    if (duel.bell_rung) return { big: "Draw!", small: "", mood: "call" };
    if (race?.bell) return { big: "Wait for the bell", small: "Slam too soon, and you fire last" };
    return { big: "Facedown", small: "The first to slam makes the others choose" };
  },
  window(told) {
    const choosing = holders(told);
    const small = choosing.length ? `${listed(choosing)}: slam now to outdraw, or hold to take aim` : "";
    return { big: firstCall(told), small, mood: "call" };
  },
  stalled: ({ duel }) => ({
    big: "Hold it!",
    small: duel.waiting_on.length
      ? `No word from the seat of ${listed(duel.waiting_on)}. The Keeper will rule.`
      : "The facedown keeps failing. The Keeper will rule.",
  }),
};

/** @param {ToldDuel} told */
function firstCall({ draw }) {
  if (draw?.first) return `${draw.first} draws first!`;
  return draw?.slammed.length ? "Dead heat!" : "False start!";
}

/** @param {ToldDuel} told @param {string} whatNext @returns {Headline} */
export function firstSlamHeadline(told, whatNext) {
  const gap = told.draw?.first && told.verdict?.gap_ms && gapOf(told.verdict)?.gap;
  return { big: firstCall(told), small: gap ? `By ${gap}. ${whatNext}` : whatNext, mood: "call" };
}

/** @param {ToldDuel} told @returns {Headline} */
function telling(told) {
  const last = told.round.findLast(({ kind }) => kind !== "damage");
  const result = last?.kind === "shot" && SHOT_RESULTS[last.data.result];
  if (result) return { big: result, small: told.draw ? last.text : "", mood: "shot" };
  if (!told.draw) return { big: told.heading, small: "", mood: "plain" };
  return last ? { big: bare(last.text), small: last.why[0] ?? "" } : firstSlamHeadline(told, "");
}
