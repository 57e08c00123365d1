// A key or a touch as a dice cup. It knows nothing of pages or sockets.
// Times are seconds on the page's clock, and a press or release carries the time of its own input event.

const TAP_S = 0.2; // A press no longer than this is a tap, and slams at the moment that it began.

/** @typedef {Pick<Sent.Slam, "earliest" | "latest" | "timed_by">} SlamTimes */
/** @typedef {(channel: "slam" | "reveal", fields: Partial<SlamTimes>) => void} EmitEvent */

/** One seat's cup: it follows the referee's orders, and turns presses into slams and lifts. */
export class Cup {
  /** @type {Api.Order | null} */
  order = null;
  armed = false; // Until the facedown is armed, letting go is only a feint.
  onPad = false; // A real cup on a pad works it.
  /** @type {{ at: number, latest: number, live: boolean } | null} */
  #pressed = null;
  #rattled = false;
  #watching = false;
  /** @type {{ at: number | null } | null} It has no time if an earlier life of the page made it. */
  #slam = null;
  #lifted = false;
  #revealed = false;

  /**
   * `emit(channel, fields)` must deliver an event. `slammedFor` is an ask whose slam the referee has.
   * @param {string} seat
   * @param {EmitEvent} emit
   * @param {string | null} slammedFor
   */
  constructor(seat, emit, slammedFor) {
    this.seat = seat;
    this.emit = emit;
    this.slammedFor = slammedFor;
  }

  /** @param {Api.Order} order */
  obey(order) {
    const held = this.order;
    if (held?.referee === order.referee && order.serial < held.serial) return;
    this.order = order;
    if (order.ask !== held?.ask) {
      this.#rattled = this.#pressed !== null;
      this.#slam = order.ask && order.ask === this.slammedFor ? { at: null } : null;
      this.#lifted = this.#revealed = false;
    }
    this.#reveal();
  }

  /**
   * While the last round is being told, a rattle does not ready the cup for the next, which would cut it short.
   * @param {boolean} watching
   */
  watch(watching) {
    if (this.#watching && !watching) this.#rattled = this.#pressed !== null;
    this.#watching = watching;
  }

  /** @param {number} at @param {number} latest Later than `at`, if the event's time is in doubt. */
  press(at, latest = at) {
    if (this.stance === "down") this.lift();
    else if (this.#pressed === null) {
      this.#pressed = { at, latest, live: this.#live };
      this.#rattled = true;
    }
  }

  /** @param {number} at @param {number} latest */
  release(at, latest = at) {
    const pressed = this.#pressed;
    this.#pressed = null;
    if (!pressed || !this.#live) return;
    const tapped = at - pressed.at <= TAP_S;
    if (tapped && !pressed.live) return; // The tap that readied the cup must not also be its draw.
    if (tapped) this.slam(pressed.at, pressed.latest);
    else this.slam(at, latest);
    if (!this.order?.race) this.lift(); // Outside a race there is nothing to hide.
  }

  getReady() {
    this.#rattled = true;
  }

  /** @param {number} earliest @param {number} latest */
  slam(earliest, latest) {
    this.#slam = { at: earliest };
    this.emit("slam", { earliest, latest, timed_by: "touch" });
  }

  lift() {
    this.#lifted = this.#slam !== null;
    this.#reveal();
  }

  /** The page lost the finger or the key, as to a phone call. That is no slam. */
  cancel() {
    this.#pressed = null;
  }

  /** One of idle, watching, rattle, ready, live, down and lifted. */
  get stance() {
    if (!this.order?.ask) return "idle";
    if (this.#slam) return this.#lifted ? "lifted" : "down";
    if (this.#live) return "live";
    if (this.#watching) return "watching";
    return this.#rattled ? "ready" : "rattle";
  }

  get rattling() {
    return this.#pressed !== null;
  }

  /**
   * `heard` is a time before which every input event has reached us.
   * @param {number} heard
   */
  complete(heard) {
    if (this.#slam) return this.#slam.at;
    const pressed = this.#pressed;
    const mayBeTap = pressed?.live && heard - pressed.at <= TAP_S;
    return mayBeTap ? Math.min(heard, pressed.at) : heard;
  }

  /** @param {number} heard @returns {Sent.SeatReport} */
  report(heard) {
    const { stance, order } = this;
    const ready = this.#rattled && !this.#slam && stance !== "watching";
    return {
      seat: this.seat,
      link: "touch",
      sensors: [],
      ready,
      waiting_for: stance !== "rattle" ? null : this.onPad ? "knock on the pad" : "hold to rattle the cup",
      rattling: this.rattling,
      cup_down: stance === "down",
      dice: stance === "down" ? "settled" : "none",
      referee: order?.referee ?? null,
      serial: order?.serial ?? 0,
      ask: order?.ask ?? null,
      complete: this.complete(heard),
    };
  }

  get #live() {
    return Boolean(this.order?.ask) && !this.#slam && (this.armed || !this.order?.race);
  }

  #reveal() {
    if (!this.#lifted || !this.order?.due || this.#revealed) return;
    this.#revealed = true;
    this.emit("reveal", {});
  }
}
