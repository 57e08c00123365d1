// The dice in a picture from above. Where it is not clear which of them count, the player taps them.

import { el } from "../render.js";
import { pictureUrl } from "../request.js";

/** @import { Setter } from "../widgets.js" */

/** @typedef {{ tapped?: number[] }} PickDraft The pictured dice that have been tapped, in order. */
/** @typedef {(Api.PicturedDie | undefined)[]} Cast The pictured die in each place of the throw. */

/** @param {Api.PicturedDie} die */
const around = ({ x, y, radius }) => ({ left: `${x * 100}%`, top: `${y * 100}%`, width: `${radius * 215}%` });

/** @param {Api.PicturedDie} die */
const faceOf = (die) => die.worth.findLast((worth) => worth !== null);

/**
 * The dice that could still stand in a place.
 * @param {Api.Asking} asking
 * @param {Cast} cast
 * @param {number} place
 */
const freeFor = ({ pictured }, cast, place) =>
  pictured.filter((die) => die.worth[place] !== null && !cast.includes(die));

/**
 * Each tap fills the first open place. Places that leave no choice fill themselves.
 * @param {Api.Asking} asking
 * @param {Api.Die[]} dice
 * @param {number[]} tapped
 * @returns {Cast}
 */
function castOf(asking, dice, tapped) {
  const { guess, pictured } = asking;
  const cast = dice.map((_, place) =>
    guess[place].doubt ? undefined : pictured.find((die) => die.place === place),
  );
  const taps = [...tapped];
  while (cast.includes(undefined)) {
    const open = dice.flatMap((_, place) => (cast[place] ? [] : [place]));
    const forced = open.find((place) => {
      const alike = open.filter(
        (it) => dice[it].sides === dice[place].sides && dice[it].role === dice[place].role,
      );
      return freeFor(asking, cast, place).length === alike.length;
    });
    if (forced !== undefined) cast[forced] = freeFor(asking, cast, forced)[0];
    else if (taps.length) cast[open[0]] = pictured[taps.shift() ?? 0];
    else break;
  }
  return cast;
}

/**
 * What to tap next, or null once every place has its die.
 * @param {Api.Asking} asking
 * @param {Api.Die[]} dice
 * @param {PickDraft} draft
 */
export function tapWanted(asking, dice, draft) {
  if (!asking.pictured.length) return null;
  const cast = castOf(asking, dice, draft.tapped ?? []);
  const next = dice[cast.indexOf(undefined)];
  if (!next) return null;
  if (next.role !== "plain") return `Tap the ${next.role} die`;
  const left = dice.filter((it, place) => !cast[place] && it.sides === next.sides).length;
  return left > 1 ? `Tap the ${left} d${next.sides}s that count` : `Tap the d${next.sides} that counts`;
}

/**
 * `picked` gets the throw's values once the last place is filled, and whether every face is beyond doubt.
 * @param {Api.Asking} asking
 * @param {Api.Die[]} dice
 * @param {PickDraft} draft
 * @param {(values: number[], sure: boolean) => unknown} picked
 */
export function picturedDiceView(asking, dice, draft, picked) {
  const tapped = draft.tapped ?? [];
  const cast = castOf(asking, dice, tapped);
  const place = cast.indexOf(undefined);
  /** @type {Setter<number>} */
  const tap = (index) => {
    draft.tapped = tapped.includes(index) ? tapped.slice(0, tapped.indexOf(index)) : [...tapped, index];
    const now = castOf(asking, dice, draft.tapped);
    const values = now.flatMap((die, at) => die?.worth[at] ?? []);
    const sure = now.every((die) => die?.sure);
    if (values.length === dice.length) picked(values, sure);
  };
  const free = place < 0 ? [] : freeFor(asking, cast, place);
  const rings = asking.pictured.map(
    (die, index) =>
      (free.includes(die) || tapped.includes(index)) &&
      el("button.ring", {
        type: "button",
        key: index,
        style: around(die),
        "aria-label": `Die ${index + 1}, showing ${faceOf(die)}`,
        "aria-pressed": tapped.includes(index),
        onClick: () => tap(index),
      }),
  );
  const alt = "The dice from above, each with its best guess";
  return el(
    "div.pictured",
    { "data-continuous": true },
    el("img", { src: pictureUrl(asking.picture ?? ""), alt }),
    rings,
  );
}

/**
 * The pictured dice that an answer left out. If it has a value that no die shows, that cannot be told.
 * @param {Api.Answered} answer
 */
function leftOut({ pictured, value }) {
  const rest = [...pictured];
  for (const [place, worth] of pictured.length ? value.entries() : []) {
    const fitting = rest.filter((die) => die.worth[place] === worth);
    if (!fitting.length) return [];
    rest.splice(rest.indexOf(fitting.find((die) => die.place === place) ?? fitting[0]), 1);
  }
  return rest;
}

/**
 * The picture of a throw, with any dice that did not count struck out.
 * @param {string} picture
 * @param {Api.Answered} [answer]
 */
export function pictureOf(picture, answer) {
  const struck = (answer ? leftOut(answer) : []).map((die) =>
    el("i.ring.left-out", {
      style: around(die),
      role: "img",
      "aria-label": `${faceOf(die)} did not count`,
    }),
  );
  const image = el("img", { src: pictureUrl(picture), alt: "The dice as the camera saw them" });
  return el("span.pictured", {}, image, struck);
}
