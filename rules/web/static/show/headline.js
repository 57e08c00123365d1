// The few words that say what is happening, and a line for a newcomer that says why.

import { holders } from "./view.js";
import { capital, gapOf, listed, verb } from "./words.js";

export const RESULTS = {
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

const bare = (sentence) => sentence.replace(/\.$/, "");

/** Gives `{ big, small, mood }`. */
export function headline(view) {
  if (!view) return { big: "Slamcup", small: "The street is quiet. Who’s next?", mood: "title" };
  if (view.outcome) return ending(view);
  return RACE[view.phase]?.(view) ?? telling(view);
}

function ending(view) {
  const { text, winners } = view.outcome;
  // A stop inside a name, as in "Dr. Hale", ends no sentence.
  const masked = view.cards.reduce((rest, { name }) => rest.replaceAll(name, "x".repeat(name.length)), text);
  const stop = masked.search(/[.!] /) + 1 || text.length;
  const small = text.slice(stop).trim() || reckoning(view);
  return { big: bare(text.slice(0, stop)), small, mood: winners.length ? "won" : "calm" };
}

const RACE = {
  readying: ({ duel }) => ({
    big: "Rattle your cups",
    small: duel.waiting_on.length ? `Waiting for ${listed(duel.waiting_on)}` : "",
  }),
  facedown({ duel, race, jumped }) {
    if (jumped)
      return { big: "False start!", small: `${jumped} jumped the bell, and fires last`, mood: "call" };
    if (duel.bell_rung) return { big: "Draw!", small: "", mood: "call" };
    if (race?.bell) return { big: "Wait for the bell", small: "Slam too soon, and you fire last" };
    return { big: "Facedown", small: "The first to slam makes the others choose" };
  },
  window: (view) => ({
    big: firstCall(view),
    small: `${listed(holders(view))}: slam now to outdraw, or hold to take aim`,
    mood: "call",
  }),
  stalled: ({ duel }) => ({
    big: "Hold it!",
    small: `No word from the seat of ${listed(duel.waiting_on)}. The Keeper will rule.`,
  }),
};

function firstCall({ draw }) {
  if (draw.first) return `${draw.first} draws first!`;
  return draw.slammed.length ? "Dead heat!" : "False start!";
}

function telling(view) {
  const last = view.round.findLast(({ kind }) => kind !== "damage");
  if (view.draw && (!last || ["lineup", "draw"].includes(last.kind))) {
    const by = view.draw.first && view.verdict?.gap_ms ? `By ${gapOf(view.verdict).gap}. ` : "";
    return { big: firstCall(view), small: `${by}Now the dice say who fires first.`, mood: "call" };
  }
  if (last?.kind === "shot" && last.data.result in RESULTS) {
    return { big: RESULTS[last.data.result], small: view.draw ? last.text : "", mood: "shot" };
  }
  if (!view.draw) return { big: view.duel.scene.heading, small: "", mood: "plain" };
  if (last.kind === "totals") return { big: `${verb(last.data.leaders, "fire")} first`, small: upset(view) };
  if (last.kind === "wound")
    return { big: `${last.data.name} is ${last.data.state}`, small: last.why.at(-1) };
  if (last.kind === "held") return { big: "Shot held", small: last.text };
  if (last.kind === "result") return { big: "The smoke clears", small: reckoning(view) };
  return { big: bare(last.text), small: last.why[0] ?? "" };
}

/** Squares the slam with the totals, which is what puzzles a newcomer. */
function upset({ round, draw }) {
  const totals = round.find(({ kind }) => kind === "totals")?.data;
  if (!totals) return "";
  const {
    leaders,
    totals: [best, next],
  } = totals;
  if (!next) return `${best.name} drew alone, and so shoots before anyone who held.`;
  if (leaders.length > 1) return `${listed(leaders)} tie on ${best.total}, and fire together.`;
  const first = totals.totals.find(({ name }) => name === draw.first);
  if (!first) return `A dead heat, but ${best.name} has the higher total: ${best.total} to ${next.total}.`;
  if (first === best)
    return `${best.name} has the first slam and the higher total: ${best.total} to ${next.total}.`;
  return `${first.name} slammed first, but ${best.name} has the higher total: ${best.total} to ${first.total}.`;
}

/** How the round was settled. */
function reckoning(view) {
  const result = view.round.findLast(({ kind }) => kind === "result");
  if (!view.draw) return result?.why[0] ?? "";
  if (/tiebreak/.test(result?.text)) return capital(result.why[0]);
  const shots = view.round.filter(({ kind }) => kind === "shot").map(({ data }) => data);
  const hits = view.round.filter(({ kind }) => kind === "damage").map(({ data }) => data);
  if (!hits.length) return shots.length ? "Not one shot found its mark." : "";
  const [opener, winners] = [shots[0], view.outcome?.winners ?? []];
  const decider = winners.length ? hits.findLast(({ by }) => winners.includes(by)) : hits[0];
  if (!decider || opener.simultaneous || decider.by === opener.by) return upset(view);
  return `${opener.by} fired first, but ${decider.by} ${winners.length ? "finished it" : "was first to hit"}.`;
}
