// When an input event happened. Times are seconds on the page's clock.

const AHEAD_S = 0.002; // A browser rounds its clock.
const BEHIND_S = 1;
const DELIVERY_S = 0.08; // How long the system may take to hand a stamped input event to the browser.

export const now = () => performance.now() / 1000;

/** Knows a time before which every input event has reached the page, and so can check an event's stamp. */
export class EventClock {
  heard = 0;
  #lastTick = now();

  // An input event can wait in the browser's queue behind a busy page. So we vouch only for the time of the
  // last tick: the page has since had a pause in which to take whatever was stamped before then.
  tick() {
    this.heard = this.#lastTick - DELIVERY_S;
    this.#lastTick = now();
  }

  /**
   * The event's own stamp. If that is 0 or on another clock, as in Safari after a sleep, all that is known is
   * that the event came between `heard` and now.
   * @param {Event} event
   * @returns {[earliest: number, latest: number]}
   */
  timeOf(event) {
    const at = event.timeStamp / 1000;
    const possible = at > 0 && at >= this.heard - BEHIND_S && at <= now() + AHEAD_S;
    return possible ? [at, at] : [this.heard, now()];
  }
}
