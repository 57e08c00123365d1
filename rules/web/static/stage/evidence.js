// For a dispute: each slam's bounds, each die's picture, and the working behind every number.

import { $, el, redraw } from "../common/dom.js";
import { pictureUrl } from "../common/feed.js";
import { gapOf } from "../show/words.js";

const MOST_EVENTS = 30;
const MOST_THROWS = 12;
const TIMED_BY = {
  switch: "the switch",
  frames: "the camera",
  touch: "a key or touch",
  referee: "the referee",
};

export function drawEvidence(view) {
  if (!$("#evidence").open) return;
  const held = view && [view.verdict, view.throws.slice(-MOST_THROWS), view.round.slice(-MOST_EVENTS)];
  redraw($("#exhibits"), held, (data) =>
    data ? exhibits(data) : el("p", null, "No duel has been fought yet."),
  );
}

function exhibits([verdict, throws, events]) {
  const explained = events.filter(({ why }) => why.length);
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

function slams(verdict) {
  const ms = (value) => value.toFixed(1);
  const heads = ["Who", "Timed by", "No sooner than", "No later than", "Clock’s doubt", "Word arrived"];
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
    verdict.gap_ms !== null && `The gap was ${gapOf(verdict).gap} ${gapOf(verdict).error}.`,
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
