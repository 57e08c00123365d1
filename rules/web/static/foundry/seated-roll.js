// Fills one of Foundry's roll windows with dice that are thrown at a seat.

import { NoDice, throwAtSeat } from "./table.js";

export const METHOD = "slamcup";

/** @typedef {{ input: HTMLInputElement, term: foundry.dice.terms.DiceTerm }} Box One die's place in the window. */

/** CoC7's `dt` and `do` call themselves d10s, and differ only in their class. @param {Box} box */
function isTens({ term }) {
  const { DENOMINATION } = /** @type {typeof foundry.dice.terms.DiceTerm} */ (term.constructor);
  return game.system?.id === "CoC7" && ["t", "o"].includes(DENOMINATION);
}

/** The table's name for each die. Beside a tens die, a d10 is the units. @param {Box[]} boxes */
function kindsOf(boxes) {
  const percentile = boxes.some(isTens);
  return boxes.map((box) => {
    if (isTens(box)) return "tens";
    return percentile && box.term.faces === 10 ? "units" : box.term.denomination;
  });
}

/** Foundry counts from 1 to 10, where 10 stands for 00 or 0. @param {string} kind @param {number} value */
const resultOf = (kind, value) => (kind === "tens" ? value / 10 : value) || 10;

/** @param {Box} box */
const isEmpty = ({ input }) => input.isConnected && !input.disabled && input.value === "";

/** A coin or a Fate die is not numbered. @param {Box} box */
const isNumbered = ({ term }) => /^d\d+$/.test(term.denomination);

/** One open roll window, while it waits for a seat's dice. */
export class SeatedRoll {
  #resolver;
  #status = Object.assign(document.createElement("p"), { className: "hint", role: "status" });
  // A reroll or an exploding die adds a box without the window being drawn again.
  #watcher = new MutationObserver(() => this.#look());
  /** @type {{ boxes: Box[], stop: AbortController } | null} */
  #asked = null;
  /** @type {string | null} Why the rest of this roll is not asked of the table. */
  #fault = null;

  /** @param {foundry.applications.dice.RollResolver.Any} resolver */
  constructor(resolver) {
    this.#resolver = resolver;
    this.#watcher.observe(resolver.element, {
      childList: true,
      subtree: true,
      attributeFilter: ["disabled"],
    });
    this.#look();
  }

  close() {
    this.#watcher.disconnect();
    this.#stopAsking();
  }

  #stopAsking() {
    this.#asked?.stop.abort();
    this.#asked = null;
  }

  #look() {
    if (this.#asked?.boxes.every(isEmpty)) return;
    this.#stopAsking();
    const boxes = [...this.#resolver.element.querySelectorAll("input")].flatMap((input) => {
      const { term, method } = this.#resolver.fulfillable.get(input.name) ?? {};
      return term && method === METHOD && input.readOnly && isEmpty({ input, term }) ? [{ input, term }] : [];
    });
    const numbered = this.#fault ? [] : boxes.filter(isNumbered);
    if (numbered.length) this.#ask(numbered);
    else if (boxes.length) this.#leaveToFoundry(boxes);
  }

  /** @param {Box[]} boxes */
  async #ask(boxes) {
    const [kinds, stop] = [kindsOf(boxes), new AbortController()];
    this.#asked = { boxes, stop };
    try {
      const values = await throwAtSeat(kinds, stop.signal, (words) => this.#say(words));
      if (stop.signal.aborted) return;
      for (const [place, box] of boxes.entries()) {
        if (!isEmpty(box)) continue;
        this.#resolver.registerResult(METHOD, box.term.denomination, resultOf(kinds[place], values[place]));
      }
    } catch (fault) {
      if (stop.signal.aborted) return;
      this.#fault = fault instanceof NoDice ? fault.message : `Slamcup has failed: ${fault}.`;
    }
    this.#asked = null;
    this.#look();
  }

  /** @param {Box[]} boxes */
  #leaveToFoundry(boxes) {
    const mayType = Boolean(game.user?.hasPermission("MANUAL_ROLLS"));
    for (const { input } of boxes) input.readOnly = !mayType;
    const next = `${mayType ? "Type the numbers, or submit" : "Submit"} to let Foundry roll.`;
    this.#say(`${this.#fault ?? "The table has no such dice."} ${next}`);
  }

  /** @param {string} words */
  #say(words) {
    if (this.#status.textContent === words) return; // A change would wake the watcher again.
    this.#status.textContent = words;
    const { element } = this.#resolver;
    (element.querySelector(".window-content") ?? element).append(this.#status);
  }
}
