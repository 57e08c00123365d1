// The page as a hub of touch seats: it speaks the same messages as a Raspberry Pi, over a WebSocket.
import { Cup } from "./cup.js";

const TICK_MS = 25;
const RESEND_S = 0.2;
const DELIVERY_S = 0.08; // How long the system may take to hand a stamped input event to the browser.
const now = () => performance.now() / 1000;

export class Hub {
  #boot = crypto.getRandomValues(new Uint32Array(2)).join("-"); // The page's clock restarts with the page.
  #seq = 0;
  #unacknowledged = new Map();
  #need = null;
  #lastTick = now();
  #heard = 0;

  /** `send(channel, body)` may drop a message. `changed()` is called whenever a cup looks different. */
  constructor(name, seats, send, changed) {
    this.name = name;
    this.send = send;
    this.changed = changed;
    this.cups = seats.map((seat) => {
      const emit = (channel, fields) => this.#emit(cup, channel, fields);
      const cup = new Cup(seat, emit, sessionStorage.getItem(this.#memo(seat)));
      return cup;
    });
    setTimeout(this.#tick, TICK_MS);
  }

  receive(channel, body) {
    if (channel === "probe") {
      this.#need = body.need;
      this.#pulse({ probe: body.sent, referee: body.referee });
    } else if (channel === "order") {
      this.handle(
        this.cups.find((cup) => cup.seat === body.seat),
        (cup) => cup.obey(body),
      );
    } else if (channel === "ack" && body.boot === this.#boot) {
      const event = this.#unacknowledged.get(body.seq);
      if (event?.channel === "slam") sessionStorage.setItem(this.#memo(event.body.seat), event.body.ask);
      this.#unacknowledged.delete(body.seq);
    } else if (channel === "state") {
      for (const cup of this.cups) cup.armed = body.duel?.phase !== "readying";
    }
  }

  /** Does something to a cup, then tells the referee and the page. */
  handle(cup, action) {
    if (!cup) return;
    action(cup);
    this.#pulse();
    this.changed();
  }

  #memo(seat) {
    return `slamcup slam ${this.name}/${seat}`;
  }

  #emit(cup, channel, fields) {
    const body = { boot: this.#boot, seq: ++this.#seq, seat: cup.seat, ask: cup.order.ask, ...fields };
    this.#unacknowledged.set(body.seq, { channel, body, sent: now() });
    this.send(channel, body);
  }

  #pulse(echo = {}) {
    const seats = this.cups.map((cup) => cup.report(this.#heard));
    this.send("pulse", { boot: this.#boot, clock: now(), ...echo, seats });
  }

  // An input event can wait in the browser's queue behind a busy page. So we vouch only for the time of the
  // last tick: the page has since had a pause in which to take whatever was stamped before then.
  #tick = () => {
    this.#heard = this.#lastTick - DELIVERY_S;
    this.#lastTick = now();
    for (const event of this.#unacknowledged.values()) {
      if (now() - event.sent < RESEND_S) continue;
      event.sent = now();
      this.send(event.channel, event.body);
    }
    const undecided = this.cups.filter((cup) => cup.stance === "live");
    if (this.#need != null && undecided.every((cup) => cup.complete(this.#heard) > this.#need)) {
      this.#need = null;
      this.#pulse();
    }
    setTimeout(this.#tick, TICK_MS);
  };
}
