// One player's own page: his cup, his fighter and his asks.

import { die } from "../common/dice.js";
import { $ } from "../common/dom.js";
import { act, api, complaintView } from "../controls/api.js";
import { askView } from "../controls/asks.js";
import { spoken } from "../controls/dice-pad.js";
import { drawWith, el, face, patch } from "../controls/view.js";
import { note, seatName } from "../controls/widgets.js";
import { cancel, cupView, linkWarning } from "./cup-view.js";
import { Seat } from "./seat.js";

const send = (command) => act(() => api("POST", "cup/command", command));

function fighterView(id, card) {
  if (!card)
    return el(
      "header.me",
      {},
      el("div", {}, el("h1", {}, seatName(id)), note("You have a seat. Wait to be called.")),
    );
  const health = card.health && `${card.health[0]} of ${card.health[1]} hit points`;
  return el(
    "header.me.paper",
    {},
    face(card.name),
    el(
      "div",
      {},
      el("h1", {}, card.name),
      el("p", {}, [seatName(id), card.subtitle].filter(Boolean).join(" · ")),
      el("p", {}, el("b", {}, [health, card.state].filter(Boolean).join(", "))),
    ),
  );
}

function lastThrowView(duel, name) {
  const last = duel?.answers.findLast((answer) => answer.throw?.who === name);
  if (!name || !last || duel.asks.some((asking) => asking.race)) return null;
  const { dice, label } = last.throw;
  const shown = dice.map((one, place) => die(one, last.value[place]));
  return el("div.thrown", {}, shown, el("p", {}, el("b", {}, spoken(dice, last.value)), ` for ${label}`));
}

function draw(seat, id) {
  const name = seat.playerAt(id.split("/")[1])?.name;
  const mine = seat.prompts.filter((asking) => asking.seat === id);
  patch(
    $("main"),
    fighterView(
      id,
      seat.duel?.scene.cards.find((card) => card.name === name),
    ),
    linkWarning(seat),
    complaintView(),
    el("p.caption", { role: "status" }, seat.caption),
    mine.length
      ? mine.map((asking) => askView(asking, send, { keeper: false, overseen: seat.duel.keeper }))
      : [lastThrowView(seat.duel, name), seat.hub.cups.map((cup) => cupView(seat, cup))],
  );
}

drawWith(() => patch($("main"), el("h1", {}, "Slamcup"), complaintView()));
const mine = await act(() => api("GET", "cup/seat"));
if (mine) {
  const [hub, name] = mine.seat.split("/");
  const seat = new Seat(mine.touch ? "cup/socket" : "feed", hub, mine.touch ? [name] : []);
  seat.feed.on(
    "announce",
    ({ kind }) => ["armed", "bell", "first"].includes(kind) && navigator.vibrate?.(40),
  );
  addEventListener("blur", () => seat.hub.cups.forEach((cup) => cancel(seat.hub, cup)));
  drawWith(() => draw(seat, mine.seat));
}
