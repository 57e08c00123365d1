// The page of `slamcup play`: the stage, with two cups on the keyboard under it.

import { $ } from "../common/dom.js";
import { TABLE } from "../common/feed.js";
import { act, api, complaintView } from "../controls/api.js";
import { askView } from "../controls/asks.js";
import { drawWith, el, patch } from "../controls/view.js";
import { button, primary } from "../controls/widgets.js";
import { cancel, cupView, linkWarning, press, release } from "./cup-view.js";
import { Lobby } from "./lobby.js";
import { Seat } from "./seat.js";

const send = (command) => act(() => api("POST", "keeper/command", command));
const rematch = () => act(() => api("POST", "keeper/rematch"));

/** By its letter or by its place on the keyboard, so that any layout has the key. */
const isKey = (event, letter) =>
  event.key.toLowerCase() === letter || event.code === `Key${letter.toUpperCase()}`;

function listenToKeys(seat, lobby) {
  const { hub } = seat;
  const cupFor = (event) => hub.cups.find((cup) => isKey(event, cup.seat));
  addEventListener("keydown", (event) => {
    if (lobby.open || event.ctrlKey || event.metaKey || event.altKey) return;
    const cup = cupFor(event);
    // A key that was already down when the lobby closed reaches us only as a repeat.
    if (cup && (!event.repeat || cup.stance === "rattle")) press(hub, cup, event);
    else if (isKey(event, "r") && !event.repeat && seat.duel?.outcome) rematch();
  });
  addEventListener("keyup", (event) => release(hub, cupFor(event), event));
  addEventListener("blur", () => hub.cups.forEach((cup) => cancel(hub, cup)));
}

function draw(seat, lobby) {
  const [left, right] = seat.hub.cups.map(
    (cup) => seat.playerAt(cup.seat) && cupView(seat, cup, cup.seat.toUpperCase()),
  );
  const ours = seat.prompts.filter((asking) => !asking.seat || asking.seat.startsWith("keyboard/"));
  patch(
    $("#prompts"),
    linkWarning(seat),
    !lobby.open && complaintView(),
    ours.map((asking) => askView(asking, send, { keeper: true })),
  );
  patch(
    $("#cups"),
    left,
    el(
      "div.between",
      {},
      seat.duel?.outcome && primary(["Rematch ", el("kbd", {}, "R")], rematch),
      el(
        "div.row",
        {},
        button("New game", () => lobby.show()),
        el("a.button", { href: "keeper", target: "_blank" }, "Console"),
      ),
    ),
    right,
  );
  lobby.draw();
}

drawWith(() => patch($("#prompts"), complaintView()));
const loaded = await act(() =>
  Promise.all(["kit", "invitation"].map((part) => api("GET", `keeper/${part}`))),
);
if (loaded) {
  $("iframe").src = `${TABLE}?embed`;
  const seat = new Seat("play/socket", "keyboard", ["a", "l"]);
  const lobby = new Lobby($("dialog"), ...loaded, seat.feed);
  listenToKeys(seat, lobby);
  drawWith(() => draw(seat, lobby));
}
