// A pad: a button under a board, which an ordinary cup presses as it lands. Pressed is down, released is lifted.

/** @import { Cup } from "./cup.js" */
/** @import { PageHub } from "./hub.js" */

const BOUNCE_S = 0.15; // A button or a cup can chatter for this long.

/** Works one of a page's cups from its pad. Times are seconds on the page's clock. */
export class Pad {
  #hub;
  #cup;
  /** @type {string | null | undefined} The ask for which the pad has been knocked on. */
  #knocked;
  #releasedAt = -Infinity;
  #lifting = 0;

  /** @param {PageHub} hub @param {Cup} cup */
  constructor(hub, cup) {
    this.#hub = hub;
    this.#cup = cup;
  }

  /** @param {number} earliest @param {number} latest */
  press(earliest, latest) {
    clearTimeout(this.#lifting);
    this.#hub.handle(this.#cup, (cup) => {
      if (cup.stance === "rattle") this.#knocked = cup.order?.ask;
      else if (cup.stance === "live" && latest - this.#releasedAt > BOUNCE_S) cup.slam(earliest, latest);
    });
  }

  /** @param {number} at */
  release(at) {
    this.#releasedAt = at;
    // A pad feels no rattle, so a knock says that the cup is loaded. Lifting it off the last dice does not.
    this.#hub.handle(this.#cup, (cup) => {
      if (cup.stance === "rattle" && this.#knocked === cup.order?.ask) cup.getReady();
    });
    clearTimeout(this.#lifting);
    this.#lifting = setTimeout(() => this.#hub.handle(this.#cup, (cup) => cup.lift()), BOUNCE_S * 1000);
  }
}
