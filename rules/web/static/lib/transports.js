// The two ways in which a feed's batches travel. rules/web/watchers.py is the other end of both.

import { browserStorage } from "./storage.js";

/** @import { Batch, Transport } from "./feed.js" */

const BROWSER_KEY = "slamcup browser";

export const randomId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** What this browser's tabs have in common, so that the server can share its connections among them. */
function browserId() {
  if (!browserStorage.get(BROWSER_KEY)) browserStorage.set(BROWSER_KEY, randomId());
  return browserStorage.get(BROWSER_KEY) ?? "";
}

/**
 * Reads one response of server-sent events to its end, and gives its last batch. An EventSource would hide
 * whether the end was meant, and cannot change its query.
 * @param {Response} response
 * @param {(batch: Batch) => void} receive
 */
async function readEvents(response, receive) {
  if (!response.ok || !response.body) return [];
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  /** @type {Batch | []} */
  let last = [];
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (unread + chunk.value).split("\n\n");
    unread = events.pop() ?? "";
    for (const event of events) {
      last = /** @type {Batch} */ (JSON.parse(event.slice("data: ".length)));
      receive(last);
    }
  }
  return last;
}

/**
 * For watching. The server ends each response with `resume`, and keeps the news until the next request.
 * @param {string} path
 * @returns {Transport}
 */
export const eventStream = (path) => (receive, lost) => {
  const stop = new AbortController();
  async function follow() {
    for (let resume = ""; ; ) {
      const query = new URLSearchParams({ browser: browserId(), hidden: String(document.hidden), resume });
      const response = await fetch(`${path}?${query}`, { signal: stop.signal, cache: "no-store" });
      const end = (await readEvents(response, receive)).at(-1);
      if (end?.channel !== "resume") return;
      resume = end.body.watcher;
      if (end.body.wait_s) await new Promise((wake) => setTimeout(wake, end.body.wait_s * 1000));
    }
  }
  const ended = () => stop.signal.aborted || lost();
  follow().then(ended, ended);
  return { close: () => stop.abort() };
};

/**
 * For a seat that times slams, which answers the referee's probes many times a second.
 * @param {string} path
 * @returns {Transport}
 */
export const webSocket = (path) => (receive, lost) => {
  const socket = new WebSocket(new URL(path, location.href.replace(/^http/, "ws")));
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = lost;
  return {
    send: (text) => socket.readyState === WebSocket.OPEN && socket.send(text),
    close() {
      socket.onmessage = socket.onclose = null;
      socket.close();
    },
  };
};
