// What every part of the console shares: the table's news, the roster and games, and the Keeper's choices.

import { closeDialog, currentDialog } from "../../lib/dialog.js";
import { watch } from "../../lib/feed.js";
import { redraw, scrollToTop } from "../../lib/render.js";
import { act, attempt, request } from "../../lib/request.js";

/** @import { Child } from "../../lib/render.js" */

const SAVE_AFTER_MS = 400;
// The referee's calls that no game event repeats. Some matter only until the next throw or facedown.
const PASSING = ["rethrow", "refacedown"];
const STANDING = ["changed", "mismatch"];

/** @typedef {{ body: Child, actions: Child }} Tab `actions` go at the foot of the screen. */

/**
 * Puts a record in a list, in place of any with its name.
 * @template {{ name: string }} T
 * @param {T[]} list
 * @param {T} record
 */
export function putNamed(list, record) {
  const place = list.findIndex(({ name }) => name === record.name);
  list[place < 0 ? list.length : place] = record;
}

/** The console's state. Every tab is drawn from it. */
export class ConsoleApp {
  feed = watch();
  caption = "";
  /** @type {Api.Announcement[]} */
  alerts = [];
  /** @type {string[]} Names from the roster, in the order tapped. */
  picked = [];
  #saved;
  #saveTimer = 0;
  #unsaved = false;

  /** @param {Api.ConsoleCatalogue} catalogue */
  constructor(catalogue) {
    this.catalogue = catalogue;
    this.choices = catalogue.choices;
    this.#saved = JSON.stringify(this.choices);
    this.feed
      .on("announce", (said) => this.#hear(said))

      .on("online", (online) => this.#relink(online));
    addEventListener("hashchange", redraw);
  }

  get duel() {
    return this.feed.duel;
  }

  get seats() {
    return this.feed.seats;
  }

  get everyone() {
    return [...this.catalogue.roster, ...this.catalogue.ready_made];
  }

  /**
   * The address holds the tab, so a reload comes back to it.
   * @param {string} tab
   */
  go(tab) {
    location.hash = tab;
    scrollToTop();
  }

  /**
   * Gives the referee a command. The dialog closes if it is taken.
   * @param {Api.Routes["POST keeper/command"]["takes"][0]["body"]} command
   */
  send = (command) =>
    act(async () => {
      const dialog = currentDialog();
      await request("POST keeper/command", { body: { ...command, duel: this.duel?.id ?? "" } });
      if (dialog === currentDialog()) closeDialog();
      scrollToTop(); // To whatever is asked next.
    });

  /** After a change to the roster or the guns. Throws a Refusal. */
  async reloadCatalogue() {
    this.catalogue = await request("GET keeper/kit");
    closeDialog();
  }

  /** @param {Api.Announcement} said */
  #hear(said) {
    this.caption = said.text;
    if (said.kind === "start") this.alerts = [];
    if (["armed", "dice", "over", ...PASSING].includes(said.kind)) {
      this.alerts = this.alerts.filter(({ kind }) => !PASSING.includes(kind));
    }
    if ([...PASSING, ...STANDING].includes(said.kind)) this.alerts.push(said);
  }

  /** Stores the choices soon after they change. */
  saveChoices() {
    const choices = JSON.stringify(this.choices);
    if (choices === this.#saved) return;
    this.#saved = choices;
    clearTimeout(this.#saveTimer);
    const store = () =>
      attempt(
        () => request("PUT keeper/choices", { body: this.choices }),
        () => (this.#unsaved = true),
      );
    this.#saveTimer = setTimeout(store, SAVE_AFTER_MS);
  }

  /**
   * Choices that were made while the table was out of reach are stored once it is back.
   * @param {boolean} online
   */
  #relink(online) {
    if (online && this.#unsaved) [this.#saved, this.#unsaved] = ["", false];
  }
}
