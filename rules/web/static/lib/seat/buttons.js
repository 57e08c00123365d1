// Every button that a pad can be, under one kind of name: a key, a mouse's button or a gamepad's.

import { now } from "./event-time.js";

/** @import { EventClock } from "./event-time.js" */

const POLL_MS = 4;
const GAMEPAD_LAG_S = 0.017; // A browser itself asks a gamepad at least sixty times a second.

/**
 * It was pressed or released between those times, in seconds on the page's clock. A gamepad has no `event`.
 * @typedef {{ name: string, down: boolean, earliest: number, latest: number, event?: Event }} ButtonChange
 */

/**
 * `heard` returns true for a button that is its own, which the rest of the page then never hears of.
 * Gamepads have to be polled, which is done only while `polling()`.
 * @param {EventClock} clock
 * @param {(change: ButtonChange) => boolean} heard
 * @param {() => boolean} polling
 */
export function listenToButtons(clock, heard, polling) {
  let taken = false;
  /** @param {Event} event */
  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  /** @param {string} name @param {boolean} down @param {Event} event */
  const tell = (name, down, event) => {
    const [earliest, latest] = clock.timeOf(event);
    taken = heard({ name, down, earliest, latest, event });
    if (taken) swallow(event);
  };
  addEventListener("keydown", (event) => tell(`key ${event.code || event.key}`, true, event), true);
  addEventListener("keyup", (event) => tell(`key ${event.code || event.key}`, false, event), true);
  // Pointer events tell only of the first of two buttons that are down together.
  addEventListener("mousedown", (event) => tell(`mouse ${event.button}`, true, event), true);
  addEventListener("mouseup", (event) => tell(`mouse ${event.button}`, false, event), true);
  for (const follower of ["click", "auxclick", "contextmenu"]) {
    addEventListener(follower, (event) => taken && swallow(event), true);
  }
  pollGamepads(heard, polling);
}

/** @param {(change: ButtonChange) => boolean} heard @param {() => boolean} polling */
function pollGamepads(heard, polling) {
  /** @type {Set<string>} */
  const held = new Set();
  let polled = now();
  const poll = () => {
    const [earliest, latest] = [polled - GAMEPAD_LAG_S, now()];
    polled = latest;
    for (const gamepad of (polling() && navigator.getGamepads?.()) || []) {
      gamepad?.buttons.forEach(({ pressed: down }, place) => {
        const name = `gamepad ${gamepad.index} ${place}`;
        if (down === held.has(name)) return;
        if (down) held.add(name);
        else held.delete(name);
        heard({ name, down, earliest, latest });
      });
    }
    setTimeout(poll, polling() ? POLL_MS : 250);
  };
  poll();
}
