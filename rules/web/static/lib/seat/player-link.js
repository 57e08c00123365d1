// A page's link to its table as a player: its touch seats, and the duel as far as it has been told.

import { followDuel } from "../audience/follow.js";
import { Feed } from "../feed.js";
import { redraw } from "../render.js";
import { TABLE } from "../request.js";
import { eventStream, webSocket } from "../transports.js";
import { PageHub } from "./hub.js";

const UNPROBED_S = 5; // Longer than the feed takes to notice a dead link.

/** What a player's page knows of its table. Only a page with touch seats takes a socket. */
export class PlayerLink {
  caption = "";
  #watching = false;
  #unprobedS = 0; // Counted by a timer, so that time spent asleep does not count.

  /**
   * `seats` are those that this page plays by touch. A player at a real cup has none.
   * @param {string} socketPath
   * @param {string} hub
   * @param {string[]} seats
   * @param {string} [gate] As for a `Feed`.
   */
  constructor(socketPath, hub, seats, gate) {
    const [play, watch] = [webSocket(TABLE + socketPath), eventStream(`${TABLE}feed`)];
    // The last socket to open has the seats, so a displaced tab must not open one after a lost link.
    this.feed = new Feed((...hooks) => (seats.length && !this.displaced ? play : watch)(...hooks), gate);
    this.hub = new PageHub(hub, seats, this.feed);
    this.toldNow = followDuel(this.feed, ({ text }) => {
      this.caption = text;
      this.#holdCups();
    });
    this.feed.on("batch", (items) => items.some(({ channel }) => channel === "state") && this.#holdCups());
    if (seats.length) this.#watchProbes();
  }

  /** Whether another tab has taken these seats. */
  get displaced() {
    return this.#unprobedS >= UNPROBED_S;
  }

  get duel() {
    return this.feed.duel;
  }

  /** The single rolls whose seats are free for them. */
  get #rolls() {
    return this.feed.playersRolls.filter(({ outcome, queued }) => !outcome && !queued);
  }

  /**
   * The single roll that a seat is making, or else the duel.
   * @param {string} seat
   * @returns {Api.Duel | null}
   */
  gameAt(seat) {
    return this.#rolls.find(({ players }) => players[0].seat === `${this.hub.name}/${seat}`) ?? this.duel;
  }

  /** @param {string} seat */
  playerAt(seat) {
    return this.gameAt(seat)?.players.find((player) => player.seat === `${this.hub.name}/${seat}`);
  }

  /** Throws and choices that wait for somebody to enter them. */
  get prompts() {
    return [this.duel, ...this.#rolls].flatMap((game) => game?.asks ?? []).filter(({ by }) => by !== "cup");
  }

  #holdCups() {
    const told = this.toldNow();
    const watching = told?.phase === "telling" && told.duel.phase === "readying";
    if (watching === this.#watching) return;
    this.#watching = watching;
    for (const cup of this.hub.cups) this.hub.handle(cup, () => cup.watch(watching));
  }

  #watchProbes() {
    this.feed.on("probe", () => {
      if (this.displaced) redraw();
      this.#unprobedS = 0;
    });
    this.feed.on("online", () => {
      if (!this.displaced) this.#unprobedS = 0;
    });
    setInterval(() => this.feed.online && ++this.#unprobedS === UNPROBED_S && redraw(), 1000);
  }
}
