// What every part of the console shares: the table's news, the roster and games, and the Keeper's choices.

import { askView } from "../../lib/asks/ask.js";
import { commandsTo } from "../../lib/asks/commands.js";
import { actAndClose, dialogCloser } from "../../lib/dialog.js";
import { watch } from "../../lib/feed.js";
import { redraw, scrollToTop } from "../../lib/render.js";
import { attempt, request } from "../../lib/request.js";
import { SharedChoices, withRecords } from "./choices.js";

/** @import { SendAnswer } from "../../lib/asks/ask.js" */
/** @import { Command } from "../../lib/asks/commands.js" */
/** @import { Child } from "../../lib/render.js" */

// The referee's announcements that no game event repeats. Some matter only until the next throw or facedown.
const PASSING = ["rethrow", "refacedown"];
const STANDING = ["changed", "mismatch"];

/** @typedef {{ body: Child, actions: Child }} Tab `actions` go at the foot of the screen. */

/** The console's state. Every tab is drawn from it. */
export class ConsoleApp {
  feed = watch();
  caption = "";
  /** @type {Api.Announcement[]} */
  alerts = [];
  #choices;
  /** @type {Promise<unknown>} */
  #refreshing = Promise.resolve();

  /** @param {Api.ConsoleCatalogue} catalogue */
  constructor(catalogue) {
    this.catalogue = catalogue;
    this.#choices = new SharedChoices(catalogue.choices);
    this.feed
      .on("announce", (said) => this.#hear(said))
      .on("campaign", ({ stamp }) => stamp !== this.catalogue.stamp && attempt(() => this.refresh()))
      .on("online", (online) => online && this.#choices.tryAgain());
    addEventListener("hashchange", redraw);
  }

  /** @param {Api.Asking} asking @param {SendAnswer} [send] */
  askView(asking, send = this.send) {
    return askView(asking, send, { feed: this.feed, keeper: true, photo: "POST keeper/photo" });
  }

  get choices() {
    return this.#choices.current;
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

  /** @param {string} id */
  character(id) {
    return this.everyone.find((it) => it.id === id);
  }

  /**
   * What a character last carried, wore and declared.
   * @param {string} character
   * @returns {Api.Pick}
   */
  remembered(character) {
    const usual = { character, copy_named: null, gun: null, plan: null, targets: [], state: {} };
    return this.choices.picks.find((it) => it.character === character) ?? usual;
  }

  /** @param {string} character @param {Partial<Api.Pick>} part */
  remember(character, part) {
    this.choices.picks = withRecords(this.choices.picks, "character", [
      { ...this.remembered(character), ...part },
    ]);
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
   * @param {Command} command
   */
  send = (command) => {
    const close = dialogCloser();
    return commandsTo("POST keeper/command", this.feed, () => {
      close();
      scrollToTop(); // To whatever is asked next.
    })(command);
  };

  /** Fetches what is new in the campaign, after any fetch that is under way. Throws a Refusal. */
  refresh() {
    const fetchNews = async () => {
      const { stamp: since, roster } = this.catalogue;
      const news = await request("GET keeper/campaign", { params: { since } });
      const known = new Map([...roster, ...news.roster].map((it) => [it.id, it]));
      this.catalogue = {
        ...this.catalogue,
        ...news,
        roster: news.order.flatMap((id) => known.get(id) ?? []),
      };
      this.#choices.receive(news.choices);
    };
    this.#refreshing = this.#refreshing.then(fetchNews, fetchNews);
    return this.#refreshing;
  }

  /**
   * Makes a dialog's change to the campaign, and closes the dialog if it is taken.
   * @param {() => Promise<unknown>} work
   */
  changeBy(work) {
    return actAndClose(async () => {
      await work();
      await attempt(() => this.refresh());
    });
  }

  /**
   * As `changeBy`, for a change that is one request.
   * @template {keyof Api.Routes} R
   * @param {R} route
   * @param {Api.Routes[R]["takes"]} given
   */
  change(route, ...given) {
    return this.changeBy(() => request(route, ...given));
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
    this.#choices.saveSoon();
  }
}
