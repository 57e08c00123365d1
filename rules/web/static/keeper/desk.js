// What every part of the console shares: the table's news, the Keeper's kit and choices, and the one dialog.

import { Feed } from "../common/feed.js";
import { act, api, attempt, clearComplaint } from "../controls/api.js";
import { refresh } from "../controls/view.js";

const KEEP_AFTER_MS = 400;
// The referee's calls that no game event repeats. Some matter only until the next throw or facedown.
const PASSING = ["rethrow", "refacedown"];
const STANDING = ["changed", "mismatch"];

export const ask = (method, path, body) => api(method, `keeper/${path}`, body);

/** Puts a record in a list, in place of any with its name. */
export function putNamed(list, record) {
  const place = list.findIndex(({ name }) => name === record.name);
  list[place < 0 ? list.length : place] = record;
}

export class Desk {
  feed = new Feed();
  caption = "";
  notices = [];
  picked = []; // Names from the roster, in the order tapped.
  sheet = null; // The dialog: { title, draw, closed }.
  #kept;
  #keeping;
  #unkept = false;

  constructor(kit) {
    this.kit = kit;
    this.choices = kit.choices;
    this.#kept = JSON.stringify(this.choices);
    this.feed
      .on("announce", (said) => this.#hear(said))
      .on("batch", refresh)
      .on("online", (online) => this.#relink(online));
    addEventListener("hashchange", refresh);
  }

  get duel() {
    return this.feed.state?.duel ?? null;
  }

  get seats() {
    return this.feed.seats?.seats ?? [];
  }

  get everyone() {
    return [...this.kit.roster, ...this.kit.ready_made];
  }

  /** The address holds the tab, so a reload comes back to it. */
  go(tab) {
    location.hash = tab;
    scrollTo(0, 0);
  }

  open(title, draw, closed) {
    this.close();
    this.sheet = { title, draw, closed };
  }

  close() {
    this.sheet?.closed?.();
    this.sheet = null;
    clearComplaint();
    refresh();
  }

  /** Gives the referee a command. The dialog closes if he takes it. */
  send = (command) =>
    act(async () => {
      const { sheet } = this;
      await ask("POST", "command", command);
      if (sheet === this.sheet) this.close();
      scrollTo(0, 0); // To whatever is asked next.
    });

  /** Changes the "roster" or the "guns". Throws a Refusal. */
  async change(shelf, items, replacing) {
    await ask("POST", shelf, { items, replacing });
    this.kit = await ask("GET", "kit");
    this.close();
  }

  #hear(said) {
    this.caption = said.text;
    if (said.kind === "start") this.notices = [];
    if (["armed", "dice", "over", ...PASSING].includes(said.kind)) {
      this.notices = this.notices.filter(({ kind }) => !PASSING.includes(kind));
    }
    if ([...PASSING, ...STANDING].includes(said.kind)) this.notices.push(said);
  }

  /** Stores the choices soon after they change. */
  keep() {
    const choices = JSON.stringify(this.choices);
    if (choices === this.#kept) return;
    this.#kept = choices;
    clearTimeout(this.#keeping);
    const store = () =>
      attempt(
        () => ask("PUT", "choices", this.choices),
        () => (this.#unkept = true),
      );
    this.#keeping = setTimeout(store, KEEP_AFTER_MS);
  }

  /** Choices that were made while the table was out of reach are stored once it is back. */
  #relink(online) {
    if (online && this.#unkept) [this.#kept, this.#unkept] = [null, false];
    refresh();
  }
}

/** The server's answer to a question that changes as the Keeper types. One request is out at a time. */
export class Derived {
  value = null; // The last good answer, which stands while the next is fetched.
  error = null;
  #asked;
  #busy = false;

  constructor(fetch) {
    this.fetch = fetch;
  }

  /** It asks again whenever the question, or anything else that is given, has changed. */
  of(question, ...others) {
    const key = JSON.stringify([question, others]);
    if (key !== this.#asked && !this.#busy) {
      [this.#asked, this.#busy] = [key, true];
      const work = async () =>
        ([this.value, this.error, this.#busy] = [await this.fetch(question), null, false]);
      attempt(work, (message) => ([this.error, this.#busy] = [message, false]));
    }
    return this;
  }
}
