// What the consoles of one table remember for next time. Each sends only what its own Keeper has changed.

import { attempt, request } from "../../lib/request.js";

const SAVE_AFTER_MS = 400;

/** @typedef {Partial<Api.Choices>} ChoicesChange */

/** @param {unknown} one @param {unknown} other */
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * The list with these records, each in place of any that has the same `key`.
 * @template T
 * @param {T[]} list
 * @param {keyof T} key
 * @param {T[]} records
 */
export const withRecords = (list, key, records = []) => [
  ...new Map([...list, ...records].map((it) => [it[key], it])).values(),
];

/** @param {Api.Choices} choices @param {ChoicesChange} change @returns {Api.Choices} */
const merged = (choices, change) =>
  structuredClone({
    ...choices,
    ...change,
    setups: { ...choices.setups, ...change.setups },
    picks: withRecords(choices.picks, "character", change.picks),
    players: withRecords(choices.players, "name", change.players),
  });

/** @param {Api.Choices} before @param {Api.Choices} now @returns {ChoicesChange} */
function difference(before, now) {
  /** @type {<T>(old: T[], list: T[]) => T[]} */
  const fresh = (old, list) => {
    const known = new Set(old.map((it) => JSON.stringify(it)));
    return list.filter((it) => !known.has(JSON.stringify(it)));
  };
  const setups = Object.entries(now.setups).filter(([game, it]) => !same(it, before.setups[game]));
  const [picks, players] = [fresh(before.picks, now.picks), fresh(before.players, now.players)];
  return {
    ...(now.game !== before.game && { game: now.game }),
    ...(now.window_s !== before.window_s && { window_s: now.window_s }),
    ...(!same(now.last, before.last) && { last: now.last }),
    ...(setups.length && { setups: Object.fromEntries(setups) }),
    ...(picks.length && { picks }),
    ...(players.length && { players }),
  };
}

/** The page changes `current` freely, and calls `saveSoon` each time that it is drawn. */
export class SharedChoices {
  #stored;
  #busy = false;
  #refused = "";

  /** @param {Api.Choices} stored */
  constructor(stored) {
    this.#stored = stored;
    this.current = structuredClone(stored);
  }

  /**
   * Another console's choice of game does not change the game that this one shows.
   * @param {Api.Choices} stored
   */
  receive(stored) {
    const unsent = difference(this.#stored, this.current);
    this.#stored = { ...stored, game: this.#stored.game };
    this.current = merged(this.#stored, unsent);
  }

  /** A change that failed is sent again when it changes, or after this. */
  tryAgain() {
    this.#refused = "";
  }

  saveSoon() {
    const unsent = JSON.stringify(difference(this.#stored, this.current));
    if (this.#busy || unsent === "{}" || unsent === this.#refused) return;
    this.#busy = true;
    setTimeout(() => this.#save(), SAVE_AFTER_MS);
  }

  #save() {
    const body = structuredClone(difference(this.#stored, this.current));
    attempt(
      async () => {
        await request("PATCH keeper/choices", { body });
        [this.#stored, this.#busy] = [merged(this.#stored, body), false];
      },
      () => ([this.#refused, this.#busy] = [JSON.stringify(body), false]),
    );
  }
}
