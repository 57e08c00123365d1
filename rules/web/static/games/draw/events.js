// The data of Draw!'s events, as rules/games/draw/narration.py writes it.

/** @typedef {{ name: string, quick_draw: number, die: number, bonus: number, total: number }} Total */
/**
 * @typedef {object} Shot
 * @property {string} by
 * @property {string} [at]
 * @property {number} number
 * @property {number | null} [count]
 * @property {string} [phase]
 * @property {boolean} [aimed]
 * @property {boolean} [simultaneous]
 * @property {number | null} [roll]
 * @property {number} [needs]
 * @property {string} [result]
 */
/**
 * @typedef {object} DrawEvents
 * @property {{ leaders: string[], totals: Total[] }} totals
 * @property {Shot} shot
 * @property {Shot} held
 * @property {{ by: string, number: number, damage: number }} damage
 */

/**
 * The data of each event of these kinds.
 * @template {keyof DrawEvents} Kind
 * @param {Api.NumberedEvent[]} events
 * @param {Kind[]} kinds
 */
export const dataOf = (events, ...kinds) =>
  /** @type {DrawEvents[Kind][]} */ (
    events.filter((event) => kinds.some((kind) => kind === event.kind)).map(({ data }) => data)
  );
