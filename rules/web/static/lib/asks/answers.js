// The three kinds of answer, each with the value that it holds. rules/games/asks.py describes them.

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
