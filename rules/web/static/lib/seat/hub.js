// The page as a hub of touch seats: it speaks the same messages as a Raspberry Pi, over a WebSocket.

import { redraw } from "../render.js";
import { tabStorage } from "../storage.js";
import { randomId } from "../transports.js";
import { Cup } from "./cup.js";
import { EventClock, now } from "./event-time.js";

/** @import { Feed } from "../feed.js" */
/** @import { SlamTimes } from "./cup.js" */

const TICK_MS = 25;
const RESEND_S = 0.2;

/** The touch cups of one page. It answers probes, and sends each slam until it is acknowledged. */
export class PageHub {
  clock = new EventClock();
  #feed;
  #boot = randomId(); // The page's clock restarts with the page.
  #seq = 0;
  /** @type {Map<number, { channel: string, body: { seat: string, ask: string }, sent: number }>} */
  #unacknowledged = new Map();
  /** @type {number | null} */
  #need = null;

  /** @param {string} name @param {string[]} seats @param {Feed} feed */
  constructor(name, seats, feed) {
    this.name = name;
    this.#feed = feed;
    this.cups = seats.map((seat) => {
      /** @type {Cup} */
      const cup = new Cup(seat, (...event) => this.#emit(cup, ...event), tabStorage.get(this.#slamKey(seat)));
      return cup;
    });
    feed.on("probe", ({ need, sent, referee }) => {
      this.#need = need;
      this.#pulse({ probe: sent, referee });
    });
    feed.on("order", (order) =>
      this.handle(
        this.cups.find(({ seat }) => seat === order.seat),
        (cup) => cup.obey(order),
      ),
    );
    feed.on("ack", ({ boot, seq }) => boot === this.#boot && this.#acknowledged(seq));
    feed.on("state", ({ duel }) => {
      for (const cup of this.cups) cup.armed = duel?.phase !== "readying";
    });
    addEventListener("blur", () => {
      for (const cup of this.cups) this.handle(cup, () => cup.cancel());
    });
    setTimeout(this.#tick, TICK_MS);
  }

  /**
   * Does something to a cup, then tells the referee and the page.
   * @param {Cup | undefined} cup
   * @param {(cup: Cup) => void} action
   */
  handle(cup, action) {
    if (!cup) return;
    action(cup);
    this.#pulse();
    redraw();
  }

  /** @param {number} seq */
  #acknowledged(seq) {
    const event = this.#unacknowledged.get(seq);
    if (event?.channel === "slam") tabStorage.set(this.#slamKey(event.body.seat), event.body.ask);
    this.#unacknowledged.delete(seq);
  }

  /** Where the last slam that the referee took is kept, so that a reload cannot slam again. @param {string} seat */
  #slamKey(seat) {
    return `slamcup slam ${this.name}/${seat}`;
  }

  /** @param {Cup} cup @param {string} channel @param {Partial<SlamTimes>} fields */
  #emit(cup, channel, fields) {
    const body = { boot: this.#boot, seq: ++this.#seq, seat: cup.seat, ask: cup.order?.ask ?? "", ...fields };
    this.#unacknowledged.set(body.seq, { channel, body, sent: now() });
    this.#feed.send(channel, body);
  }

  /** @param {Pick<Sent.Pulse, "probe" | "referee">} [echo] */
  #pulse(echo = {}) {
    const seats = this.cups.map((cup) => cup.report(this.clock.heard));
    /** @type {Sent.Pulse} */
    const body = { boot: this.#boot, clock: now(), ...echo, seats };
    this.#feed.send("pulse", body);
  }

  #tick = () => {
    this.clock.tick();
    for (const event of this.#unacknowledged.values()) {
      if (now() - event.sent < RESEND_S) continue;
      event.sent = now();
      this.#feed.send(event.channel, event.body);
    }
    const undecided = this.cups.filter((cup) => cup.stance === "live");
    const need = this.#need;
    if (need !== null && undecided.every((cup) => (cup.complete(this.clock.heard) ?? 0) > need)) {
      this.#need = null;
      this.#pulse();
    }
    setTimeout(this.#tick, TICK_MS);
  };
}
