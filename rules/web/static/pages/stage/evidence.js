// For a dispute: each slam's bounds, each die's picture, and the working behind every number.

import { el } from "../../lib/render.js";
import { pictureUrl } from "../../lib/request.js";
import { gapOf } from "../../lib/words.js";

/** @import { ThrowAnswer } from "../../lib/asks/answers.js" */
/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */

const MOST_EVENTS = 30;
const MOST_THROWS = 12;
/** @type {Record<string, string | undefined>} */
const TIMED_BY = {
  switch: "the switch",
  frames: "the camera",
  touch: "a key or touch",
  referee: "the referee",
};

/** @param {ToldDuel | null} told */
export function evidenceExhibits(told) {
  if (!told) return el("p", null, "No duel has been fought yet.");
  const { verdict } = told;
  const throws = told.throws.slice(-MOST_THROWS);
  const explained = told.round.slice(-MOST_EVENTS).filter(({ why }) => why.length);
  return [
    verdict && slams(verdict),
    throws.length > 0 && [el("h3", null, "The dice"), el(".throws", null, throws.map(thrown))],
    explained.length > 0 && [
      el("h3", null, "The working"),
      el(
        "dl",
        null,
        explained.map(({ text, why }) => [el("dt", null, text), why.map((line) => el("dd", null, line))]),
      ),
    ],
  ];
}

/** @param {Api.Verdict} verdict */
function slams(verdict) {
  const timed = gapOf(verdict);

  /** @param {number} value */
  const ms = (value) => value.toFixed(1);
  const heads = ["Who", "Timed by", "No sooner than", "No later than", "Clock’s doubt", "Word arrived"];
  /** @param {Api.Timing} slam */
  const row = (slam) =>
    el(
      "tr",
      null,
      el("th", { scope: "row" }, slam.who),
      el("td", null, TIMED_BY[slam.timed_by] ?? slam.timed_by),
      [slam.earliest_ms, slam.latest_ms, slam.link_ms, slam.arrived_ms].map((value) =>
        el("td", null, ms(value)),
      ),
    );
  const notes = [
    "Times are milliseconds into the facedown.",
    verdict.bell_ms !== null && `The bell rang at ${ms(verdict.bell_ms)}.`,
    timed && `The gap was ${timed.gap} ${timed.error}.`,
    `A slam is first only if it ends over ${verdict.tolerance_ms} ms before the next can have begun.`,
    "Seats on one hub share a clock, so its doubt does not count between them.",
    "When word arrived decides nothing.",
  ];
  return [
    el("h3", null, "The slams"),
    el(
      "table",
      null,
      el(
        "tr",
        null,
        heads.map((head) => el("th", { scope: "col" }, head)),
      ),
      verdict.slams.map(row),
    ),
    el("p", null, notes.filter(Boolean).join(" ")),
  ];
}

/** @param {ThrowAnswer} answer */
function thrown({ throw: { who, label }, value, undersides, source, picture }) {
  const below = undersides.some((face) => face !== null)
    ? ` Underside: ${undersides.map((face) => face ?? "unread").join(", ")}.`
    : "";
  return el(
    "figure",
    null,
    picture && el("img", { src: pictureUrl(picture), alt: "The dice, seen from below" }),
    el(
      "figcaption",
      null,
      el("b", null, who ?? "Keeper"),
      `, ${label}: ${value.join(", ")} (${source}).${below}`,
    ),
  );
}
