// Who is in the showdown that is being set up, and on which side.

import { TABLE } from "../../lib/request.js";
import { tabStorage } from "../../lib/storage.js";
import { LONGEST_NAME } from "../../lib/words.js";

/** @import { ConsoleApp } from "../../pages/console/app.js" */

const KEPT = `slamcup picks 1 ${TABLE}`;
const SIDES = ["Posse", "Gang", ...Array.from({ length: 32 }, (_, n) => `Side ${n + 3}`)];
// The rest of a pick, such as cover and targets, is for one fight only.
const WORN = ["bundled", "clothing_waived", "winter_oil", "cut_guard"];

/** @param {Api.Pick} pick @returns {string | null} */
export const sideOf = (pick) => pick.state.side ?? null;

/** @param {Api.Pick["state"]} state */
const worn = (state) => Object.fromEntries(Object.entries(state).filter(([key]) => WORN.includes(key)));

/** One console's picks, in the order tapped. */
export class Picks {
  /** @type {Api.Pick[]} */
  #picks = [];
  /** @type {string | null} The side that the next one joins. */
  side = null;
  forFun = false;
  /** @type {string | null} The saved encounter that was last brought in. */
  encounter = null;

  /** @param {ConsoleApp} app */
  constructor(app) {
    this.app = app;
    const kept = tabStorage.get(KEPT);
    if (kept) [this.#picks, this.side, this.forFun, this.encounter] = kept;
  }

  /** So that a reload does not lose them. */
  keep() {
    tabStorage.set(KEPT, [this.#picks, this.side, this.forFun, this.encounter]);
  }

  /** Less any who have left the roster. */
  get all() {
    return this.#picks.filter(({ character }) => this.app.character(character));
  }

  /** @param {Api.Pick} pick */
  nameOf = (pick) => pick.copy_named ?? this.app.character(pick.character)?.name ?? "";

  /** @param {string} id */
  of = (id) => this.#picks.filter(({ character }) => character === id);

  /** @param {string} id */
  toggle(id) {
    if (this.of(id).length) this.#picks = this.#picks.filter(({ character }) => character !== id);
    else {
      const habit = this.app.remembered(id);
      const state = { ...worn(habit.state), ...(this.side && { side: this.side }) };
      this.#picks.push({ ...habit, copy_named: null, targets: [], state });
    }
  }

  /** @param {Api.Pick} pick @param {Partial<Api.Pick>} part */
  change(pick, part) {
    const { gun, plan, state } = Object.assign(pick, part);
    if (!pick.copy_named) this.app.remember(pick.character, { gun, plan, state: worn(state) });
  }

  /**
   * One is the character. More are that many copies, numbered from 1.
   * @param {string} id
   * @param {number} many
   */
  setCount(id, many) {
    const old = this.of(id);
    const stem = this.app.character(id)?.name.slice(0, LONGEST_NAME - 3) ?? "";
    const picks = Array.from({ length: many }, (_, place) => ({
      ...structuredClone(old[place] ?? { ...old[0], targets: [] }),
      copy_named: many > 1 ? `${stem.trim()} ${place + 1}` : null,
    }));
    this.#picks = this.#picks.flatMap((pick) => (pick === old[0] ? picks : old.includes(pick) ? [] : [pick]));
  }

  /** Everyone so far who has no side is on one, and whoever is picked next is on another. */
  nextSide() {
    const unused = () => SIDES.find((side) => !this.#picks.some((pick) => sideOf(pick) === side)) ?? null;
    const theirs = unused();
    for (const pick of this.#picks) pick.state.side ??= theirs;
    this.side = unused();
  }

  /** @param {Api.Pick[]} picks */
  restore(picks) {
    this.#picks = structuredClone(picks);
    this.side = picks.map(sideOf).at(-1) ?? null;
  }

  /**
   * An encounter of one side, or of none, faces whoever is picked before or after it.
   * @param {Api.Encounter} encounter
   */
  bringIn({ name, picks }) {
    const others = this.#picks.filter((it) => !picks.some(({ character }) => character === it.character));
    const sides = new Set(picks.map(sideOf));
    this.restore([...others, ...picks]);
    this.encounter = name;
    if (sides.size > 1) return;
    const gang = [...sides][0] ?? "Gang";
    this.side = gang === "Posse" ? "Gang" : "Posse";
    for (const [place, pick] of this.#picks.entries()) {
      if (place >= others.length) pick.state.side = gang;
      else if ([null, gang].includes(sideOf(pick))) pick.state.side = this.side;
    }
  }

  /** Once the fight has begun. */
  clear() {
    this.app.choices.last = this.all.map((pick) => ({ ...pick, targets: [] }));
    [this.#picks, this.side, this.forFun, this.encounter] = [[], null, false, null];
    this.keep();
  }
}
