// A page's link to its table as a player: its touch seats, and the last thing that was announced.

import { Feed } from "../common/feed.js";
import { refresh } from "../controls/view.js";
import { Hub } from "./hub.js";

const UNPROBED_MS = 4500; // Longer than the feed takes to notice a dead link.

export class Seat {
  caption = "";
  displaced = false; // Another tab has taken these seats.
  #probed = performance.now();

  /** `seats` are those that this page plays by touch. A player at a real cup has none. */
  constructor(path, name, seats) {
    this.feed = new Feed(path);
    const send = (channel, body) => this.feed.send({ channel, body });
    this.hub = new Hub(name, seats, send, refresh);
    for (const channel of ["probe", "order", "ack", "state"]) {
      this.feed.on(channel, (body) => this.hub.receive(channel, body));
    }
    this.feed.on("announce", ({ text }) => (this.caption = text));
    for (const channel of ["state", "seats", "announce", "online"]) this.feed.on(channel, refresh);
    if (seats.length) this.#watchProbes();
  }

  get duel() {
    return this.feed.state?.duel ?? null;
  }

  playerAt(seat) {
    return this.duel?.players.find((player) => player.seat === `${this.hub.name}/${seat}`);
  }

  /** Throws and choices that wait for somebody to enter them. */
  get prompts() {
    return this.duel?.asks.filter((asking) => asking.by !== "cup") ?? [];
  }

  #watchProbes() {
    const probed = () => (this.#probed = performance.now());
    this.feed.on("probe", probed).on("online", probed);
    setInterval(() => {
      const displaced = this.feed.online && performance.now() - this.#probed > UNPROBED_MS;
      if (displaced !== this.displaced) refresh();
      this.displaced = displaced;
    }, 1000);
  }
}
