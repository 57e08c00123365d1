// The stage of a walk-up table: a screen of its own between duels, and the way in during them.

import { $ } from "../common/dom.js";
import { TABLE } from "../common/feed.js";
import { drawWith, el, patch, refresh } from "../controls/view.js";
import { face, fastestView, leadersView, plainName } from "../hall/boards.js";
import { Poll } from "../hall/poll.js";
import { fit } from "../show/words.js";
import { call, steps, theCup } from "./words.js";

const MOST_QUEUED = 8;
const MOST_RECORDS = 4;

let lobby = null;

const code = () => el("img.code", { src: `${TABLE}queue/code.svg`, alt: "A QR code that joins the queue" });

function queueView({ queue }) {
  const shown = queue.slice(0, queue.length > MOST_QUEUED ? MOST_QUEUED - 1 : MOST_QUEUED);
  const line = (visitor) => el("li", { "data-key": visitor.who }, face(visitor.name), plainName(visitor));
  return el(
    "section.board.paper.queue",
    { "aria-label": "The queue" },
    el("h2", {}, "The queue"),
    shown.length ? el("ol.ranked", {}, shown.map(line)) : el("p.empty", {}, "Nobody. You could be first."),
    queue.length > shown.length && el("p.empty", {}, `and ${queue.length - shown.length} more`),
  );
}

function betweenView(feed, today) {
  const [big, small] = call(lobby, feed);
  const step = ([title, words]) => el("li", {}, el("div", {}, el("b", {}, title), el("p", {}, words)));
  return [
    el(
      "div.banner.won",
      { "data-key": big },
      el("h2", { style: { "--fit": fit(big, 23, 0.5) } }, big),
      el("p", { style: { "--fit": 1 } }, small),
    ),
    el(
      "section.board.paper.how",
      { "aria-label": "How to play" },
      el("h2", {}, "How to play"),
      el("ol", {}, steps(lobby).map(step)),
    ),
    el(
      "section.board.paper.join",
      { "aria-label": "Join" },
      el("h2", {}, "Scan to play"),
      el("a", { href: `${TABLE}queue` }, code()), // A phone cannot scan its own screen.
      el("p", {}, "One practice slam, then a duel."),
    ),
    queueView(lobby),
    el(
      "div.today",
      {},
      fastestView("Fastest today", today?.fastest ?? [], { most: MOST_RECORDS }),
      leadersView("Most wins today", today?.leaders ?? [], { most: MOST_RECORDS }),
    ),
  ];
}

function duringView(feed) {
  const cups = lobby.up
    .filter((it) => it.seat && !it.on_phone)
    .map((it) => `${it.name}: ${theCup(it.seat, feed)}`);
  const [next] = lobby.queue;
  const queue = next
    ? `Next: ${next.name}${lobby.queue.length > 1 ? ` and ${lobby.queue.length - 1} more` : ""}`
    : "Scan to play next";
  return [el("p.cups", {}, cups.join("  ·  ")), el("p", {}, queue), code()];
}

function begin(feed) {
  const between = el("main", { id: "lobby" });
  const during = el("div", { id: "way-in" });
  $("main").after(between);
  $("header nav").before(during);
  const showing = () => lobby.open && lobby.between;
  const today = new Poll("/hall/today", 2000, showing);
  setInterval(() => showing() && lobby.until && refresh(), 250);
  // The last caption may hold a name that has just been hidden.
  feed.on("state", ({ duel }) => duel || $("#caption").replaceChildren());
  let shown = showing();
  drawWith(() => {
    if (showing() && !shown) {
      today.latest = null; // A name may have been hidden since.
      today.now();
    }
    shown = showing();
    document.body.classList.toggle("between", shown);
    between.hidden = !shown;
    during.hidden = shown || !lobby.open;
    patch(between, shown && betweenView(feed, today.latest));
    patch(during, !during.hidden && duringView(feed));
  });
}

export function drawLobby(feed, latest) {
  const first = lobby === null;
  lobby = latest;
  if (first) begin(feed);
  refresh();
}
