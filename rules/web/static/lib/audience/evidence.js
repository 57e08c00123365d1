// For a dispute: the working behind every number of a whole fight, with each slam's bounds and each die's picture.

import { stagePartsOf } from "../../games/stage-parts.js";
import { overlapWords, SOURCES, spoken, throwsIn } from "../asks/answers.js";
import { openDialog } from "../dialog.js";
import { pictureOf } from "../real-dice/pictured-dice.js";
import { el } from "../render.js";
import { gapOf, healthWords } from "../words.js";

/** @import { ThrowAnswer } from "../asks/answers.js" */
/** @import { Feed } from "../feed.js" */

/** @type {Record<string, string | undefined>} */
const TIMED_BY = {
  switch: "the switch",
  frames: "the camera",
  touch: "a key or touch",
  referee: "the referee",
};

/** @typedef {{ events: Api.NumberedEvent[], answers: Api.Answered[] }} Round */

/**
 * It follows the fight that it was opened for, and keeps that one when the table moves on.
 * @param {Feed} feed
 */
export function openEvidence(feed) {
  let duel = feed.duel;
  openDialog("The evidence", () => {
    if (!duel || feed.duel?.id === duel.id) duel = feed.duel;
    return el(
      "div.exhibits.paper",
      { tabindex: 0, role: "region", "aria-label": "Slams, dice and working" },
      duel ? exhibits(duel) : el("p", null, "No fight is running."),
    );
  });
}

/** @param {Api.Duel} duel */
function exhibits(duel) {
  const rounds = [...roundsOf(duel)].sort(([one], [other]) => other - one);
  const told = rounds.map(([number, round]) =>
    el(
      "section",
      { key: number },
      el("h3", null, number ? `Round ${number}` : "The fight"),
      roundView(round),
    ),
  );
  return [
    told,
    duel.events[0]?.place > 0 && el("p", null, "What came earlier is in the console’s history."),
    el("section", { key: "scene" }, el("h3", null, "How it stands"), sceneView(duel.scene)),
  ];
}

/**
 * A game with no rounds has one, numbered 0.
 * @param {Api.Duel} duel
 */
function roundsOf({ game, events, answers }) {
  const { roundOpener, roundOfAnswer } = stagePartsOf(game);
  /** @type {Map<number, Round>} */
  const rounds = new Map();
  /** @param {number} number */
  const round = (number) => {
    const found = rounds.get(number) ?? { events: [], answers: [] };
    rounds.set(number, found);
    return found;
  };
  let number = (events.find(({ kind }) => kind === roundOpener)?.data.round ?? 1) - 1;
  for (const event of events) {
    if (event.kind === roundOpener) number = event.data.round;
    round(number).events.push(event);
  }
  number = 0;
  for (const answer of answers) {
    number = roundOfAnswer?.(answer) ?? number;
    round(number).answers.push(answer);
  }
  return rounds;
}

/** @param {Round} round */
function roundView({ events, answers }) {
  const throws = throwsIn(answers);
  const slams = answers.filter(({ race }) => race);
  return [
    slams.map(({ verdict }) => [
      el("h4", null, "The slams"),
      verdict ? slamsView(verdict) : el("p", null, "The Keeper ruled on them."),
    ]),
    throws.length > 0 && [el("h4", null, "The dice"), el(".throws", null, throws.map(thrownView))],
    events.length > 0 && [el("h4", null, "The working"), workingView(events)],
  ];
}

/** @param {{ text: string, why: string[] }[]} claims */
const workingView = (claims) =>
  claims.map(({ text, why }) =>
    el(
      ".claim",
      null,
      el("b", null, text),
      why.map((line) => el("p", null, line)),
    ),
  );

/** @param {Api.Scene} scene */
function sceneView({ stats, cards }) {
  /** @param {Api.Stat[]} some */
  const claims = (some) =>
    workingView(some.map(({ label, value, why }) => ({ text: `${label}: ${value}`, why })));
  /** @param {Api.Card} card */
  const fighter = ({ name, health, state, stats: own }) => [
    el(
      "h4",
      null,
      [name, health && `${healthWords(health, " of ")} hit points`, state].filter(Boolean).join(" · "),
    ),
    claims(own),
  ];
  return [claims(stats), cards.map(fighter)];
}

/** @param {Api.Verdict} verdict */
function slamsView(verdict) {
  const timed = gapOf(verdict);
  /** @param {number} value */
  const ms = (value) => value.toFixed(1);
  /** @param {Api.Timing} slam */
  const row = ({ who, timed_by, earliest_ms, latest_ms, link_ms, arrived_ms }) =>
    el(
      "tr",
      null,
      el("th", { scope: "row" }, who, el("small", null, `by ${TIMED_BY[timed_by] ?? timed_by}`)),
      el(
        "td",
        null,
        `${ms(earliest_ms)} to ${ms(latest_ms)}`,
        el("small", null, `${ms(link_ms)} is the clock’s doubt`),
      ),
      el("td", null, ms(arrived_ms)),
    );
  const notes = [
    "Times are milliseconds into the facedown.",
    verdict.bell_ms !== null && `The bell rang at ${ms(verdict.bell_ms)}.`,
    timed && `The gap was ${timed.gap} ${timed.error}.`,
    `A slam is first only if it surely came over ${verdict.tolerance_ms} ms before the next.`,
    overlapWords(verdict),
    "When word arrived decides nothing.",
  ];
  const heads = ["Who", "Landed", "Word arrived"].map((head) => el("th", { scope: "col" }, head));
  return [
    el("table", null, el("tr", null, heads), verdict.slams.map(row)),
    el("p", null, notes.filter(Boolean).join(" ")),
  ];
}

/** @param {ThrowAnswer} answer */
function thrownView(answer) {
  const { value, undersides, source, picture } = answer;
  const { who, label, dice } = answer.throw;
  const below = undersides.some((face) => face !== null)
    ? ` Underside: ${undersides.map((face) => face ?? "unread").join(", ")}.`
    : "";
  return el(
    "figure",
    null,
    picture && pictureOf(picture, answer),
    el(
      "figcaption",
      null,
      who ? `${who}, ${label}: ` : `For ${label}: `,
      el("b", null, spoken(dice, value)),
      `, ${SOURCES[source]}.${below}`,
    ),
  );
}
