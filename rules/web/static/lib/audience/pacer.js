// A whole gunfight arrives in one burst. This lets it out a beat at a time, without falling behind the table.

import { stagePartsOf } from "../../games/stage-parts.js";
import { redraw } from "../render.js";

/** @import { Feed, Item } from "../feed.js" */

// These are shown at once, and drop whatever was waiting.
const CUTS = ["start", "bell", "false_start", "first", "dead_heat", "undo", "correction", "abandoned"];
/** @type {Record<string, number | undefined>} */
const HOLD_MS = {
  shot: 1700,
  damage: 700,
  result: 2200,
  dice: 0,
  rolled: 250,
  drawn: 0,
  ask: 0,
};
const USUAL_HOLD_MS = 1200;
// The longest that a beat may wait: when the table is at rest, waits on a player, or has moved on.
const LAG_MS = { resting: 8000, asking: 3000, moved: 1200 };

/** @typedef {Api.Announcement & { cue?: Api.Cue, due: number }} Beat `due` is the latest that it may be told. */

/** @param {Beat} beat */
const holdOf = (beat) => stagePartsOf(beat.game).holdMs?.[beat.kind] ?? HOLD_MS[beat.kind] ?? USUAL_HOLD_MS;

/** @param {Api.Duel | null} duel */
function lagOf(duel) {
  if (duel && ["facedown", "window", "stalled"].includes(duel.phase)) return LAG_MS.moved;
  return duel?.asks.some((ask) => (ask.throw ?? ask.choice)?.who) ? LAG_MS.asking : LAG_MS.resting;
}

/** Holds announcements back, and gives each to `onBeat` in its turn. */
export class Pacer {
  /** @type {Beat[]} */
  waiting = [];
  /** @type {Beat | null} */
  current = null;
  #timer = 0;
  #since = 0;
  #onBeat;

  /** @param {Feed} feed @param {(beat: Beat, cue: Api.Cue) => void} onBeat */
  constructor(feed, onBeat) {
    this.#onBeat = onBeat;
    feed.on("batch", (items) => this.#take(items, feed.duel));
    feed.on("online", () => {
      clearTimeout(this.#timer);
      this.waiting = [];
      this.current = null;
    });
  }

  /** @param {Item[]} items @param {Api.Duel | null} duel */
  #take(items, duel) {
    const cues = new Map(items.filter((item) => item.channel === "cue").map(({ body }) => [body.id, body]));
    const now = performance.now();
    const due = now + lagOf(duel);
    const fresh = items
      .filter((item) => item.channel === "announce")
      .map(({ body }) => ({ ...body, cue: cues.get(body.id), due }));
    if (!fresh.length) return;

    const cut = fresh.findLastIndex((beat) => CUTS.includes(beat.kind));
    const kept = cut < 0 ? this.waiting : [];
    for (const beat of kept) beat.due = Math.min(beat.due, now + LAG_MS.moved);
    this.waiting = [...kept, ...fresh.slice(Math.max(cut, 0))];
    if (kept.length) this.#hold();
    else this.#next();
  }

  #next() {
    do {
      this.current = this.waiting.shift() ?? null;
      if (this.current?.cue) this.#onBeat(this.current, this.current.cue);
    } while (this.current && !holdOf(this.current) && this.waiting.length);
    this.#since = performance.now();
    this.#hold();
  }

  /** Shortens every hold alike, by as much as the most pressed beat needs. */
  #hold() {
    clearTimeout(this.#timer);
    if (this.current) {
      let [wanted, scale] = [holdOf(this.current), 1];
      for (const beat of this.waiting) {
        scale = Math.min(scale, (beat.due - this.#since) / (wanted || 1));
        wanted += holdOf(beat);
      }
      const ends = this.#since + holdOf(this.current) * scale;
      this.#timer = setTimeout(() => this.#next(), ends - performance.now());
    }
    redraw();
  }
}
