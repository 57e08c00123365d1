// The duel as far as the audience has been told it: the table's state, less the beats that are still waiting.

import { stagePartsOf } from "../../games/stage-parts.js";
import { throwsIn } from "../asks/answers.js";

/** @import { StageParts } from "../../games/stage-parts.js" */
/** @import { RaceResult, ThrowAnswer } from "../asks/answers.js" */
/** @import { Feed } from "../feed.js" */
/** @import { Pacer } from "./pacer.js" */

const RACING = ["readying", "facedown", "window", "stalled"];
const HARMS = ["wound", "shock", "casualty", "figure_lost"];

/**
 * @typedef {object} ToldDuel
 * @property {Api.Duel} duel As the table has it, which may be ahead of the rest.
 * @property {StageParts} parts Its game's own.
 * @property {string} heading
 * @property {Api.Card[]} cards
 * @property {Api.Card[][]} sides Left and right.
 * @property {Api.Duel["phase"] | "telling"} phase
 * @property {Api.NumberedEvent[]} events
 * @property {Api.NumberedEvent[]} round The events of the round that is being told.
 * @property {Api.Race | null} race
 * @property {Api.Verdict | null} verdict
 * @property {RaceResult | null} draw How the race has gone so far.
 * @property {ThrowAnswer[]} throws Since the race.
 * @property {Api.Asking[]} asks
 * @property {Api.Outcome | null} outcome
 * @property {string | null} jumped Whose false start is being told.
 * @property {ToldDuel | null} lastRound As it ended. It stays up until the next facedown is armed.
 * @property {(name: string | null) => Api.SeatState | undefined} seatOf
 */

/** @param {Api.NumberedEvent} event */
const harmed = (event) => HARMS.includes(event.kind) && event.data.name;

/**
 * `before` is the last one, whose cards stand until their wounds have been told.
 * @param {Feed} feed
 * @param {Pacer} pacer
 * @param {ToldDuel | null} before
 * @returns {ToldDuel | null}
 */
export function toldDuel({ duel, seats }, { waiting, current }, before) {
  if (!duel) return null;
  const parts = stagePartsOf(duel.game);
  const firstUntold = waiting.find((beat) => beat.duel === duel.id)?.number ?? Infinity;
  const events = duel.events.filter(({ number }) => number < firstUntold);
  const untold = duel.events.filter(({ number }) => number >= firstUntold);
  const unrolled = waiting.filter((beat) => beat.kind === "rolled").map((beat) => beat.data.key);
  const answers = duel.answers.filter((answer) => !unrolled.includes(answer.key));
  const racing =
    RACING.includes(duel.phase) && ![current, ...waiting].some((beat) => beat?.kind === "result");
  const earlier = before?.duel.id === duel.id ? before : null;
  const cards = duel.scene.cards.map((card) => toldCard(card, earlier?.cards ?? [], events.at(-1), untold));
  const opensRound = (/** @type {Api.NumberedEvent} */ { kind }) => kind === parts.roundOpener;
  const raced = answers.findLastIndex((answer) => answer.race);
  /** @param {Api.NumberedEvent[]} soFar */
  const afterRace = (soFar) => ({
    phase: /** @type {const} */ ("telling"),
    round: soFar.slice(Math.max(0, soFar.findLastIndex(opensRound))),
    race: answers[raced]?.race ?? null,
    verdict: answers[raced]?.verdict ?? null,
    draw: answers[raced]?.value ?? null,
    throws: throwsIn(answers.slice(raced + 1)),
  });
  /** @type {ToldDuel} */
  const told = {
    duel,
    parts,
    heading: earlier && untold.some(opensRound) ? earlier.heading : duel.scene.heading,
    cards,
    sides: sidesOf(cards, duel.setup),
    events,
    ...(racing ? inRace(duel) : afterRace(events)),
    asks: untold.length ? [] : duel.asks.filter((ask) => !ask.race),
    outcome: untold.length ? null : duel.outcome,
    jumped: current?.kind === "false_start" ? current.data.who : null,
    lastRound: null,
    seatOf: (name) =>
      seats.find(({ id }) => id === duel.players.find((player) => player.name === name)?.seat),
  };
  if (told.phase !== "readying" || raced < 0) return told;
  const ended = events.findLastIndex(({ kind }) => kind === "result");
  return { ...told, lastRound: { ...told, ...afterRace(events.slice(0, ended + 1)) } };
}

/** @param {Api.Duel} duel */
const inRace = ({ phase, asks, verdict }) => ({
  phase,
  round: [],
  race: asks.find((ask) => ask.race)?.race ?? null,
  verdict,
  draw: verdict && drawSoFar(verdict),
  throws: [],
});

/**
 * @param {Api.Card} card
 * @param {Api.Card[]} oldCards
 * @param {Api.NumberedEvent | undefined} last
 * @param {Api.NumberedEvent[]} untold
 * @returns {Api.Card}
 */
function toldCard(card, oldCards, last, untold) {
  const old = oldCards.find(({ name }) => name === card.name);
  if (!old || !untold.some((event) => harmed(event) === card.name)) return card;
  if (!last || harmed(last) !== card.name || !("max_hp" in last.data)) return old;
  const { hp, max_hp, state, out } = last.data;
  return { ...old, health: [hp, max_hp], state, out };
}

/** @param {Api.Verdict} verdict @returns {RaceResult} */
function drawSoFar({ first, false_starts, slams }) {
  return {
    first,
    false_starts,
    slammed: slams.map(({ who }) => who).filter((who) => !false_starts.includes(who)),
  };
}

/**
 * Left and right: by side where the set-up lists two, and otherwise half each.
 * @param {Api.Card[]} cards
 * @param {Api.Duel["setup"]} setup
 */
function sidesOf(cards, setup) {
  /** @type {Map<string, string>} */
  const side = new Map();
  for (const [key, list] of Object.entries(setup)) {
    for (const item of Array.isArray(list) ? list : [])
      side.set(item?.name ?? item, item?.name ? item.side : key);
  }
  // A game may reorder its cards, but nobody should cross the street.
  const place = (/** @type {Api.Card} */ { name }) =>
    side.has(name) ? [...side.keys()].indexOf(name) : side.size;
  const lineUp = [...cards].sort((one, other) => place(one) - place(other)); // OBS 30 has no `toSorted`.
  const named = [...new Set(lineUp.map((card) => side.get(card.name)))];
  if (named.length === 2) return named.map((one) => lineUp.filter((card) => side.get(card.name) === one));
  const half = Math.ceil(cards.length / 2);
  return [lineUp.slice(0, half), lineUp.slice(half)];
}

/**
 * Who is in the race and has not slammed.
 * @param {ToldDuel} told
 */
export function holders({ race, draw }) {
  const down = draw ? [...draw.slammed, ...draw.false_starts] : [];
  return (race?.throws ?? []).flatMap(({ who }) => (who === null || down.includes(who) ? [] : who));
}
