// How every page watches. A feed reconnects by itself, is sent the whole state each time, and redraws the page.

import { redraw } from "./render.js";
import { TABLE, tableIsBack } from "./request.js";
import { eventStream } from "./transports.js";

const SILENCE_MS = 4000; // The server sends its clock every second.
const MOVED = "Walk-up is on, so this page must be encrypted. Open its new link, which starts with https.";
const RETRY_MS = 500;
const REFUSED_RETRY_MS = 2000; // A new link may be opened in another tab.

/** @typedef {{ [C in keyof Api.Channels]: { channel: C, body: Api.Channels[C] } }[keyof Api.Channels]} Item */
/** @typedef {[{ channel: "clock", body: number }, ...Item[]]} Batch */
/** @typedef {Api.Channels & { online: boolean, batch: Item[] }} FeedEvents */
/** @typedef {{ close(): void, send?(text: string): void }} Link */
/** @typedef {(receive: (batch: Batch) => void, lost: () => void) => Link} Transport */

/**
 * Throws if the table does not answer.
 * @param {string} path
 * @returns {Promise<string | null>}
 */
async function refusalAt(path) {
  const signal = AbortSignal.timeout(SILENCE_MS);
  const response = await fetch(path, { signal, cache: "no-store", redirect: "manual" });
  if (response.type === "opaqueredirect") return MOVED;
  return response.status === 403 ? (await response.json()).error : null;
}

/** The news of one table, or of the hall. */
export class Feed {
  /** @type {Partial<Api.Channels>} The last message of each channel. */
  latest = {};
  online = false;
  /** True from when a link breaks, freezes or cannot be made, until there is a new one. */
  lost = false;
  /** @type {string | null} Why the table no longer lets this page in. It is `lost` meanwhile. */
  refusal = null;
  #transport;
  #gate;
  /** @type {Link | null} */
  #link = null;
  #timer = 0;
  #offset = -Infinity;
  #events = new EventTarget();

  /**
   * @param {Transport} transport
   * @param {string} gate A path that the table refuses once this page's session has ended.
   */
  constructor(transport, gate = location.pathname) {
    this.#transport = transport;
    this.#gate = gate;
    this.#open();
    // A page in the back-forward cache must not keep one of the browser's few connections.
    addEventListener("pagehide", () => this.#drop());
  }

  get duel() {
    return this.latest.state?.duel ?? null;
  }

  get seats() {
    return this.latest.seats?.seats ?? [];
  }

  /** The public single rolls, and any hidden one that this player has to throw. */
  get playersRolls() {
    return [...(this.latest.rolls?.rolls ?? []), ...(this.latest["seat-rolls"]?.rolls ?? [])];
  }

  /** Why the page cannot be trusted just now, if it cannot. */
  get fault() {
    return this.lost ? (this.refusal ?? "Lost the table. Trying again…") : (this.latest.state?.fault ?? null);
  }

  /**
   * Listens to a channel, to "online", or to "batch", which follows each lot of messages.
   * @template {keyof FeedEvents} Name
   * @param {Name} name
   * @param {(body: FeedEvents[Name]) => unknown} handler
   */
  on(name, handler) {
    this.#events.addEventListener(name, (event) => handler(/** @type {CustomEvent} */ (event).detail));
    return this;
  }

  /**
   * Only a socket can send. A message is lost while the link is down.
   * @param {string} channel
   * @param {object} body
   */
  send(channel, body) {
    this.#link?.send?.(`${channel} ${JSON.stringify(body)}`);
  }

  /** The referee's clock in seconds. Good enough for a countdown, not for timing a slam. */
  now() {
    return performance.now() / 1000 + this.#offset;
  }

  #open() {
    this.#link = this.#transport(
      (batch) => this.#receive(batch),
      () => this.#drop(),
    );
    this.#after(SILENCE_MS, () => this.#drop());
  }

  /** Anyone may watch, so a feed would reconnect for a page that can no longer do anything else. */
  async #reopen() {
    try {
      this.refusal = await refusalAt(this.#gate);
    } catch {
      return this.#drop();
    }
    if (this.refusal) this.#after(REFUSED_RETRY_MS, () => this.#reopen());
    else if (!this.#link) this.#open();
    redraw();
  }

  /** @param {number} ms @param {() => void} then */
  #after(ms, then) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(then, ms);
  }

  #drop() {
    this.#link?.close();
    this.#link = null;
    this.#after(RETRY_MS * (0.5 + Math.random()), () => this.#reopen());
    [this.online, this.lost] = [false, true];
    this.#emit("online", false);
    redraw();
  }

  /** @param {Batch} batch */
  #receive([clock, ...items]) {
    this.#after(SILENCE_MS, () => this.#drop());
    // The least delayed reading is the best. The small step back lets it follow a drifting clock.
    const offset = clock.body - performance.now() / 1000;
    this.#offset = this.online ? Math.max(offset, this.#offset - 0.001) : offset;
    if (!this.online) this.latest = {};
    for (const { channel, body } of items) Object.assign(this.latest, { [channel]: body });
    if (!this.online) {
      [this.online, this.lost] = [true, false];
      tableIsBack();
      this.#emit("online", true);
    }
    for (const { channel, body } of items) this.#emit(channel, body);
    if (items.length) this.#emit("batch", items);
    if (items.some(({ channel }) => channel !== "probe" && channel !== "resume")) redraw();
  }

  /** @param {keyof FeedEvents} name @param {unknown} detail */
  #emit(name, detail) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

/** Watches this table, or else the feed at `path`. */
export const watch = (path = `${TABLE}feed`) => new Feed(eventStream(path));
