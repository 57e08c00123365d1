// Chooses who plays. One tap starts a duel.

import { startQuickDuel } from "../../games/draw/quick-duel.js";
import { followCallOffs } from "../../lib/audience/follow.js";
import { closeDialog, openDialog } from "../../lib/dialog.js";
import { invitationView } from "../../lib/invitation.js";
import { portrait } from "../../lib/portrait.js";
import { liveView, trayAdvice } from "../../lib/real-dice/tray-view.js";
import { el } from "../../lib/render.js";
import { act, request } from "../../lib/request.js";
import { browserStorage } from "../../lib/storage.js";
import { asOptions, button, keys, menu, tick, warning } from "../../lib/widgets.js";
import { capital, seatName } from "../../lib/words.js";

/** @import { Feed } from "../../lib/feed.js" */
/** @import { BrowserTray } from "../../lib/real-dice/tray.js" */
/** @import { Pads } from "./pads.js" */
/** @import { Options } from "../../lib/widgets.js" */

const KEPT = "slamcup play 1";
export const [LEFT, RIGHT] = ["keyboard/a", "keyboard/l"];

/** @typedef {[string | null, string | null]} SeatPair Null where the referee plays. */

/** The play page's dialog, and the choices that it keeps for next time. */
export class NewGame {
  /** @type {string | null | undefined} The id of the duel that was last seen. */
  #duel;
  /** @type {SeatPair} What the phones' menus show, while those seats are there. */
  #picked = ["", ""];
  #calledOff;

  /**
   * @param {Api.CampaignView} campaign
   * @param {Api.Invitation} invitation
   * @param {Feed} feed
   * @param {BrowserTray} tray
   * @param {Pads} pads
   */
  constructor(campaign, invitation, feed, tray, pads) {
    this.feed = feed;
    this.#calledOff = followCallOffs(feed);
    this.tray = tray;
    this.pads = pads;
    this.invitation = invitation;
    this.roster = [...campaign.roster, ...campaign.ready_made];
    const names = this.roster.map((sheet) => sheet.name);
    /** @type {{ names: string[], typed: boolean, bell: boolean }} */
    this.choices = {
      names: [],
      typed: false,
      bell: false,
      ...browserStorage.get(KEPT),
    };
    if (this.choices.names.filter((name) => names.includes(name)).length !== 2)
      this.choices.names = names.slice(0, 2);
    feed.on("state", ({ duel }) => this.#follow(duel));
    if (feed.latest.state) this.#follow(feed.duel);
    feed.on("address", ({ url }) => {
      if (!this.invitation.url.startsWith(`${url}/`))
        act(async () => (this.invitation = await request("GET keeper/invitation")));
    });
  }

  open() {
    openDialog("Who's drawing?", () => this.#body());
  }

  /**
   * It opens by itself when there is no duel to go back to, and closes when one starts.
   * @param {Api.Duel | null} duel
   */
  #follow(duel) {
    const id = duel?.id ?? null;
    if (id === this.#duel) return;
    if (!duel || (duel.outcome && this.#duel === undefined)) this.open();
    else closeDialog();
    this.#duel = id;
  }

  /** @param {SeatPair} seats */
  #start(seats) {
    const { names, typed, bell } = this.choices;
    browserStorage.set(KEPT, this.choices);
    const sheets = names.flatMap((name) => this.roster.find((sheet) => sheet.name === name) ?? []);
    return act(() => startQuickDuel(sheets, seats, { typed, bell, duel: this.feed.duel?.id ?? "" }));
  }

  /** @param {number} place */
  #corner(place) {
    const { names } = this.choices;
    /** @param {string} name */
    const pick = (name) => {
      if (names[1 - place] === name) names[1 - place] = names[place];
      names[place] = name;
    };
    const options = asOptions(this.roster.map(({ name }) => name));
    const label = place ? "Second fighter" : "First fighter";
    return el(
      "div.corner",
      {},
      el("div.paper", {}, portrait(names[place])),
      menu(options, names[place], pick, { "aria-label": label }),
    );
  }

  /** Any phone can face any other, the referee or this keyboard. */
  #phones() {
    const phones = this.feed.seats
      .filter(({ id, online }) => online && id.startsWith("phone-"))
      .map(({ id }) => id);
    if (!phones.length) return null;
    const one = phones.find((id) => id === this.#picked[0]) ?? phones[0];
    const rivals = [...phones.filter((id) => id !== one), null, RIGHT];
    const other = rivals[Math.max(0, rivals.indexOf(this.#picked[1]))];
    /** @param {string | null} seat */
    const name = (seat) => (seat === RIGHT ? "this keyboard" : seat ? seatName(seat) : "the referee");
    /** @param {(string | null)[]} seats @param {string | null} chosen @param {0 | 1} place */
    const pick = (seats, chosen, place) =>
      menu(
        seats.map((seat) => [seat, capital(name(seat))]),
        chosen,
        (seat) => (this.#picked[place] = seat),
        { "aria-label": `Who plays ${this.choices.names[place]}` },
      );
    return [
      el("div.corners", {}, pick(phones, one, 0), el("b", {}, "v"), pick(rivals, other, 1)),
      this.#way(`${name(one)} against ${name(other)}`, null, [one, other], phones.length > 1),
    ];
  }

  /** @param {string} label @param {string | null} hint @param {SeatPair} seats @param {boolean} [first] */
  #way(label, hint, seats, first) {
    const words = [el("strong", {}, label), hint && el("span", {}, hint)];
    return button(words, () => this.#start(seats), {
      autofocus: first,
      key: label,
      class: first ? "way primary" : "way",
    });
  }

  /** A camera that is refused leaves the dice real, to be photographed or typed. */
  #dice() {
    const { choices, tray } = this;
    /** @param {string} way */
    const choose = (way) => {
      choices.typed = way !== "rolled";
      return way === "tray" ? tray.start() : tray.stop();
    };
    /** @type {Options<string>} */
    const ways = [
      ["rolled", "No dice"],
      ["tray", "Dice by webcam"],
      ["typed", "By photo, or typed"],
    ];
    const chosen = choices.typed ? (tray.stream ? "tray" : "typed") : "rolled";
    return [keys("Your dice", ways, [chosen], choose), trayAdvice(tray)];
  }

  #body() {
    const { choices, pads, tray } = this;
    const padded = pads.buttons.length;
    return [
      warning(this.#calledOff()),
      el(
        "div.stack",
        {},
        el("div.corners", {}, this.#corner(0), el("b", {}, "v"), this.#corner(1)),
        this.#dice(),
        this.#way(
          "Me against the referee",
          padded ? "Slam your cup on the pad." : "Hold A to rattle, and let go to slam.",
          [LEFT, null],
          true,
        ),
        this.#way(
          "Two on this keyboard",
          ["One holds A, and the other L.", "One has the pad, and the other holds L.", "Each has a pad."][
            padded
          ],
          [LEFT, RIGHT],
        ),
        tick(
          "Draw on the bell",
          choices.bell,
          (on) => (choices.bell = on),
          "The faster hand gains 5. Too early is a false start.",
        ),
      ),
      el(
        "div.stack.phones",
        {},
        el("h3", {}, "Or use your phones"),
        invitationView(this.invitation),
        this.#phones(),
        liveView(tray),
        button(padded ? "Change the pads" : "Slam real cups, on pads", () => pads.open(() => this.open())),
      ),
    ];
  }
}
