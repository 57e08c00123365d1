// The stage of a walk-up table: a screen of its own between duels, and the way in during them.

import { fastestView, leadersView, mug, plainName } from "../../lib/hall/boards.js";
import { lobbyCall, stepsOfPlay, theCup } from "../../lib/hall/queue-words.js";
import { qrView } from "../../lib/qr.js";
import { el } from "../../lib/render.js";
import { TABLE } from "../../lib/request.js";
import { fit } from "../../lib/words.js";

/** @import { Feed } from "../../lib/feed.js" */

const MOST_QUEUED = 8;
const MOST_RECORDS = 4;

/** @param {Feed} feed */
export const showsLobby = ({ latest: { lobby } }) => lobby?.open && lobby.between;

/** @param {Feed} feed */
export const showsWayIn = ({ latest: { lobby } }) => lobby?.open && !lobby.between;

/**
 * The query makes the browser fetch the picture again when the table moves to another network.
 * @param {Feed} feed
 * @param {Parameters<typeof qrView>[2]} options
 */
function code(feed, options) {
  const query = new URLSearchParams({ at: feed.latest.address?.url ?? "" });
  return qrView(`${TABLE}queue/code.svg?${query}`, "A QR code that joins the queue", options);
}

/** @param {Api.Lobby} lobby */
function queueView({ queue, stranded, called_to: calledTo }) {
  const shown = queue.slice(0, queue.length > MOST_QUEUED ? MOST_QUEUED - 1 : MOST_QUEUED);
  /** @param {Api.Person} visitor */
  const line = (visitor) => {
    const cupless = stranded.some(({ who }) => who === visitor.who) && "needs a cup";
    const held = calledTo[visitor.who] ? `match at ${calledTo[visitor.who]}` : cupless;
    const aside = held && el("span.tally", {}, el("small", {}, held));
    return el("li", { key: visitor.who }, mug(visitor.name), plainName(visitor), aside);
  };
  return el(
    "section.board.paper.queue",
    { "aria-label": "The queue" },
    el("h2", {}, "The queue"),
    shown.length ? el("ol.ranked", {}, shown.map(line)) : el("p.empty", {}, "Nobody. You could be first."),
    queue.length > shown.length && el("p.empty", {}, `and ${queue.length - shown.length} more`),
  );
}

/** @param {Feed} feed */
export function lobbyView(feed) {
  const { lobby, today } = feed.latest;
  if (!lobby || !showsLobby(feed)) return null;
  const [big, small] = lobbyCall(lobby, feed);
  /** @param {string[]} step */
  const step = ([title, words]) => el("li", {}, el("div", {}, el("b", {}, title), el("p", {}, words)));
  return el(
    "main",
    { id: "lobby" },
    el(
      "div.banner.won",
      { key: big },
      el("h2", { style: { "--fit": fit(big, 23, 0.5) } }, big),
      el("p", { style: { "--fit": 1 } }, small),
    ),
    el(
      "section.board.paper.how",
      { "aria-label": "How to play" },
      el("h2", {}, "How to play"),
      el("ol", {}, stepsOfPlay(lobby).map(step)),
    ),
    el(
      "section.board.paper.join",
      { "aria-label": "Join" },
      el("h2", {}, "Scan to play"),
      // In the kiosk's frame, a link would replace the stage.
      code(feed, { href: window === top ? `${TABLE}queue` : undefined }),
      el("p", {}, lobby.match.length ? "Entrants check in here." : "One practice slam, then a duel."),
    ),
    queueView(lobby),
    el(
      "div.today",
      {},
      fastestView("Fastest today", today?.fastest ?? [], { most: MOST_RECORDS }),
      leadersView("Most wins today", today?.leaders ?? [], { most: MOST_RECORDS }),
    ),
  );
}

/** @param {Feed} feed */
export function wayInView(feed) {
  const { lobby } = feed.latest;
  if (!lobby || !showsWayIn(feed)) return null;
  const cups = lobby.up.flatMap((it) =>
    it.seat && !it.on_phone ? `${it.name}: ${theCup(it.seat, feed)}` : [],
  );
  const [next] = lobby.next;
  let queue = next
    ? `Next: ${next.name}${lobby.queue.length > 1 ? ` and ${lobby.queue.length - 1} more` : ""}`
    : "Scan to play next";
  if (lobby.match.some(({ who }) => !lobby.up.some((it) => it.who === who)))
    queue = `Next: ${lobby.match.map(({ name }) => name).join(" v ")}`;
  return el(
    "div",
    { id: "way-in" },
    el("p.cups", {}, cups.join("  ·  ")),
    el("p", {}, queue),
    code(feed, { brief: true }),
  );
}
