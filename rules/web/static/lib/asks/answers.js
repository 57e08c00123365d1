// The three kinds of answer, and the words for them. rules/games/asks.py describes them.

/** @typedef {{ first: string | null, slammed: string[], false_starts: string[] }} RaceResult */
/** @typedef {Record<string, string | number | null | { name: string }>} ChoiceValues */
/** @typedef {Omit<Api.Answered, "value"> & { throw: Api.Throw, value: number[] }} ThrowAnswer */

/**
 * The throws among these answers: everyone's, or those of `who`.
 * @param {Api.Answered[]} answers
 * @param {string} [who]
 */
export const throwsIn = (answers, who) =>
  /** @type {ThrowAnswer[]} */ (
    answers.filter((it) => it.throw && (who === undefined || it.throw.who === who))
  );

/**
 * Whichever of its three an ask or an answer holds.
 * @param {Api.Asking | Api.Answered} it
 * @returns {{ who?: string | null, label: string }}
 */
export const askedIn = (it) => it.throw ?? it.choice ?? it.race ?? { label: "" };

/**
 * A throw as it is spoken. 00 with 0 is 100.
 * @param {Api.Die[]} dice
 * @param {number[]} values
 */
export function spoken(dice, values) {
  const percentile = dice.map((one) => one.role).join() === "tens,units";
  return percentile ? String(values[0] + values[1] || 100) : values.join(", ");
}

export const SOURCES = {
  cups: "timed by the cups",
  camera: "read by the camera",
  confirmed: "confirmed",
  typed: "entered by hand",
  referee: "by the referee",
  timeout: "by the referee, after a wait",
  corrected: "corrected",
};

/**
 * Why a draw was called though its bounds overlap, if they do.
 * @param {Api.Verdict} verdict
 */
export function overlapWords({ first, slams, false_starts }) {
  const leader = slams.find(({ who }) => who === first);
  const near = slams.find(
    (slam) =>
      leader && slam !== leader && !false_starts.includes(slam.who) && slam.earliest_ms <= leader.latest_ms,
  );
  if (!near) return null;
  return `These bounds overlap, but one clock timed both ${first} and ${near.who}. Whatever it is out by moves both slams alike, so their order is sure.`;
}
