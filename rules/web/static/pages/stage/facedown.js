// Before the dice: the fighters' eyes in close-up, and the fuse of the choice window.

import { portrait } from "../../lib/portrait.js";
import { classes, el } from "../../lib/render.js";

/** @import { ToldDuel } from "../../lib/audience/told-duel.js" */
/** @import { Feed } from "../../lib/feed.js" */

const MOST_EYES = 6;
const BURN_EVERY_MS = 100;

let burning = 0;

/** @param {ToldDuel} told */
export function eyesView({ phase, race }) {
  if (!race || (phase !== "readying" && phase !== "facedown")) return null;
  const stares = race.throws
    .slice(0, MOST_EYES)
    .map(({ who }) => el(".stare", { key: who }, portrait(who ?? "", "-39 81 78 22"), el("b", null, who)));
  return el("div", { id: "eyes", class: classes({ many: stares.length > 2 }), "aria-hidden": true }, stares);
}

/**
 * It burns by itself, so that the rest of the stage is not drawn again for every tick.
 * @param {ToldDuel} told
 * @param {Feed} feed
 */
export function fuseView({ phase, duel: { window_ends: ends, window_s } }, feed) {
  if (phase !== "window" || ends === null) return null;
  /** @param {HTMLElement} fuse */
  const burn = (fuse) => {
    const left = Math.max(0, ends - feed.now());
    fuse.style.setProperty("--left", String(Math.min(1, left / window_s)));
    fuse.querySelector("b")?.replaceChildren(`${left.toFixed(1)} s`);
  };
  /** @param {HTMLElement | null} fuse */
  const ref = (fuse) => {
    clearInterval(burning);
    if (!fuse) return;
    burn(fuse);
    burning = setInterval(burn, BURN_EVERY_MS, fuse);
  };
  return el("div", { id: "fuse", ref }, el(".cord", null, el("i")), el("b", { role: "timer" }));
}
