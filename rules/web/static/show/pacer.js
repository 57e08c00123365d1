// A whole gunfight arrives in one burst. This lets it out a beat at a time, without falling behind the table.

// These are shown at once, and drop whatever was waiting.
const CUTS = ["start", "bell", "false_start", "first", "dead_heat", "undo", "correction", "abandoned"];
const HOLD_MS = {
  totals: 2200,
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

const holdOf = (beat) => HOLD_MS[beat.kind] ?? USUAL_HOLD_MS;

function lagOf(duel) {
  if (["facedown", "window", "stalled"].includes(duel?.phase)) return LAG_MS.moved;
  return duel?.asks.some((ask) => (ask.throw ?? ask.choice)?.who) ? LAG_MS.asking : LAG_MS.resting;
}

/** A beat is an announcement with its `cue`. `onBeat` gets each in turn; `onChange` means "draw again". */
export class Pacer {
  waiting = [];
  current = null;
  #timer;
  #since = 0;
  #onBeat;
  #onChange;

  constructor(feed, { onBeat, onChange }) {
    this.#onBeat = onBeat;
    this.#onChange = onChange;
    feed.on("batch", (items) => this.#take(items, feed.state));
    feed.on("online", () => {
      clearTimeout(this.#timer);
      this.waiting = [];
      this.current = null;
    });
  }

  #take(items, state) {
    const bodies = (channel) => items.filter((item) => item.channel === channel).map((item) => item.body);
    const cues = new Map(bodies("cue").map((cue) => [cue.id, cue]));
    const now = performance.now();
    const due = now + lagOf(state?.duel);
    const fresh = bodies("announce").map((told) => ({ ...told, cue: cues.get(told.id), due }));
    if (!fresh.length) return this.#onChange();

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
      if (this.current?.cue) this.#onBeat(this.current);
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
    this.#onChange();
  }
}
