// The play page's two pads: it learns their buttons, keeps them, and works the cups from them.

import { closeDialog, currentDialog, openDialog } from "../../lib/dialog.js";
import { el, redraw } from "../../lib/render.js";
import { listenToButtons } from "../../lib/seat/buttons.js";
import { Pad } from "../../lib/seat/pad.js";
import { browserStorage } from "../../lib/storage.js";
import { button, note, row, warning } from "../../lib/widgets.js";

/** @import { ButtonChange } from "../../lib/seat/buttons.js" */
/** @import { PlayerLink } from "../../lib/seat/player-link.js" */

const KEPT = "slamcup pads 1";
const HELD_S = 0.3;
const FOR_THE_DIALOG = ["key Tab", "key Escape"];

/** @typedef {{ learnt: string[], held?: ButtonChange, fault?: string }} Lesson */

/** Stands between the page's buttons and its cups, for each cup that has a pad. */
export class Pads {
  /** @type {string[]} The left pad's button, and the right's. */
  buttons = [];
  /** @type {Lesson | null} */
  #lesson = null;
  #link;
  #pads;

  /** @param {PlayerLink} link */
  constructor(link) {
    this.#link = link;
    this.#pads = link.hub.cups.map((cup) => new Pad(link.hub, cup));
    this.#use(browserStorage.get(KEPT) ?? []);
    listenToButtons(
      link.hub.clock,
      (change) => (this.#lesson ? this.#learn(this.#lesson, change) : this.#work(change)),
      () => Boolean(this.#lesson) || this.buttons.some((name) => name.startsWith("gamepad")),
    );
  }

  /** @param {() => void} then Called once the dialog has gone. */
  open(then) {
    /** @type {Lesson} */
    const lesson = { learnt: [] };
    openDialog(
      "Pads",
      () => this.#lessonView(lesson),
      () => {
        this.#lesson = null;
        queueMicrotask(then);
      },
    );
    this.#lesson = lesson;
  }

  /** @param {string[]} buttons */
  #use(buttons) {
    this.buttons = buttons;
    browserStorage.set(KEPT, buttons);
    for (const [place, cup] of this.#link.hub.cups.entries()) cup.onPad = place < buttons.length;
  }

  /** @param {string[]} buttons */
  #finish(buttons) {
    this.#use(buttons);
    closeDialog();
  }

  /** @param {ButtonChange} change */
  #work(change) {
    const pad = this.#pads[this.buttons.indexOf(change.name)];
    if (!pad) return false;
    // A cup that stands on a key makes it repeat, which must neither slam nor work the page.
    if (change.event instanceof KeyboardEvent && change.event.repeat) return true;
    const racing = this.#link.duel?.asks.some((asking) => asking.race);
    const forThePage = Boolean(currentDialog()) || (!racing && clicksAControl(change));
    if (!change.down) pad.release(change.latest);
    else if (!forThePage) pad.press(change.earliest, change.latest);
    return !forThePage;
  }

  /** @param {Lesson} lesson @param {ButtonChange} change */
  #learn(lesson, change) {
    const { name, down } = change;
    if (FOR_THE_DIALOG.includes(name) || clicksAControl(change)) return false;
    if (down) lesson.held = lesson.held?.name === name ? lesson.held : change;
    else if (lesson.held?.name === name) {
      if (lesson.learnt.includes(name)) lesson.fault = "That is the left pad's button. The two must differ.";
      else if (change.latest - lesson.held.latest < HELD_S) {
        lesson.fault = "That was too short. If the cup stayed down, this button does not report being held.";
      } else [lesson.learnt, lesson.fault] = [[...lesson.learnt, name], undefined];
      lesson.held = undefined;
      if (lesson.learnt.length === this.#pads.length) this.#finish(lesson.learnt);
    }
    redraw();
    return true;
  }

  /** @param {Lesson} lesson */
  #lessonView({ learnt, held, fault }) {
    const step = held
      ? "Now lift it."
      : `Stand a cup on the ${learnt.length ? "right" : "left"} pad for a second.`;
    return el(
      "div.stack.whole",
      {},
      note("A pad is a board over any USB button or pedal, which an ordinary cup presses as it lands."),
      el("p.tap-wanted", { role: "status" }, step),
      warning(fault),
      row(
        learnt.length > 0 && button("One pad is enough", () => this.#finish(learnt)),
        this.buttons.length > 0 && button("Go back to keys", () => this.#finish([])),
      ),
    );
  }
}

/**
 * A pad may be a mouse's main button, which has to go on working the page.
 * @param {ButtonChange} change
 */
const clicksAControl = ({ name, event }) =>
  name === "mouse 0" &&
  event?.target instanceof Element &&
  Boolean(event.target.closest("button, a, label, select, summary"));
