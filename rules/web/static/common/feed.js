// A page's one socket to its table. It reconnects by itself, and is sent the whole state each time.

const SILENCE_MS = 4000; // The server sends its clock every second.
const RETRY_MS = 500;

/** The table's own path, such as "/t/saloon/". */
export const TABLE = location.pathname.match(/^\/t\/[^/]+\//)?.[0];

export const pictureUrl = (id) => `${TABLE}pictures/${encodeURIComponent(id)}`;

export class Feed {
  state = null;
  seats = null;
  online = false;
  #url;
  #socket;
  #watchdog;
  #offset = -Infinity;
  #handlers = new Map();

  constructor(path = "feed") {
    this.#url = new URL(TABLE + path, location.href.replace(/^http/, "ws"));
    this.#open();
  }

  /** Any channel ("state", "seats", "announce"…), or "online" (true or false), or "batch" after each lot. */
  on(channel, handler) {
    this.#handlers.set(channel, [...(this.#handlers.get(channel) ?? []), handler]);
    return this;
  }

  /** Sends JSON, or returns false while offline. */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /** The referee's clock in seconds. Good enough for a countdown, not for timing a slam. */
  now() {
    return performance.now() / 1000 + this.#offset;
  }

  close() {
    clearTimeout(this.#watchdog);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #open() {
    this.#socket = new WebSocket(this.#url);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => this.#drop();
    this.#expect();
  }

  #expect() {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.#drop(), SILENCE_MS);
  }

  #drop() {
    this.close();
    this.#watchdog = setTimeout(() => this.#open(), RETRY_MS * (0.5 + Math.random()));
    this.online = false;
    this.#emit("online", false);
  }

  #receive([clock, ...items]) {
    this.#expect();
    // The least delayed reading is the best. The small step back lets it follow a drifting clock.
    const offset = clock.body - performance.now() / 1000;
    this.#offset = this.online ? Math.max(offset, this.#offset - 0.001) : offset;
    for (const { channel, body } of items) {
      if (channel === "state" || channel === "seats") this[channel] = body;
    }
    if (!this.online) {
      this.online = true;
      this.#emit("online", true);
    }
    for (const { channel, body } of items) this.#emit(channel, body);
    if (items.length) this.#emit("batch", items);
  }

  #emit(channel, body) {
    for (const handler of this.#handlers.get(channel) ?? []) handler(body);
  }
}
