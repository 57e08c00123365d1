// An answer in words, and what stands behind it: the slams' times, or the camera's picture.

import { overlapWords, SOURCES, spoken } from "../../lib/asks/answers.js";
import { pictureView } from "../../lib/asks/ask.js";
import { choiceInWords } from "../../lib/asks/choice.js";
import { el } from "../../lib/render.js";
import { note } from "../../lib/widgets.js";
import { seatName } from "../../lib/words.js";

/** @param {Api.Answered} answer */
export function answerWords(answer) {
  const { value } = answer;
  if (answer.throw) return spoken(answer.throw.dice, value);
  if (answer.choice) return choiceInWords(answer.choice, value);
  return value.first ? `${value.first} first` : "Nobody first";
}

/** The answer, and where it came from. @param {Api.Answered} answer @param {string} [title] */
export const answerLine = (answer, title) =>
  el("p", {}, title && `${title}: `, el("b", {}, answerWords(answer)), `, ${SOURCES[answer.source]}.`);

/** @param {number} number */
const ms = (number) => `${number.toFixed(1)} ms`;

/**
 * Each slam as the span in which it must have landed.
 * @param {Api.Verdict} verdict
 */
export function verdictView(verdict) {
  const { slams, gap_ms: gap, uncertainty_ms: doubt, tolerance_ms: tolerance, bell_ms: bell } = verdict;
  const start = Math.min(...slams.map((slam) => slam.earliest_ms));
  const span = Math.max(...slams.map((slam) => slam.latest_ms)) - start || 1;
  /** @param {number} time */
  const share = (time) => `${(100 * time) / span}%`;
  /** @param {Api.Timing} slam */
  const slamView = ({ who, seat, timed_by: by, earliest_ms: from, latest_ms: to, link_ms: link }) =>
    el(
      "li",
      {},
      el("b", {}, who),
      ` ${from.toFixed(1)} to ${ms(to)}`,
      el("span.track", { style: { "--from": share(from - start), "--wide": share(to - from) } }),
      el(
        "small",
        {},
        seat
          ? `${seatName(seat)}, by ${by}. Its link's clock is known to ${ms(link)}.`
          : "Played by the referee.",
      ),
    );
  return [
    gap !== null &&
      doubt !== null &&
      el("p", {}, `The slams were ${ms(gap)} apart, give or take ${ms(Math.ceil(doubt * 10) / 10)}.`),
    el("ul.slams", {}, slams.map(slamView)),
    note(
      `Times run from the facedown${bell === null ? "" : `; the bell rang at ${ms(bell)}`}. `,
      `Slams that may be within ${ms(tolerance)} of each other are a dead heat. `,
      overlapWords(verdict),
    ),
  ];
}

/** @param {Api.Answered} answer */
export function evidenceView(answer) {
  const { verdict, picture, undersides } = answer;
  const seen =
    undersides.some((face) => face !== null) &&
    note(`Undersides: ${undersides.map((face) => face ?? "?").join(", ")}.`);
  return [
    verdict && verdictView(verdict),
    (picture || seen) && el("div.doubt", {}, pictureView(picture, answer), seen),
  ];
}
