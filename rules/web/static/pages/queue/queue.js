// A visitor's phone: joins the queue, says where they stand, and is their cup in their turn.

import { watch } from "../../lib/feed.js";
import { fastestView, leadersView } from "../../lib/hall/boards.js";
import { secondsLeft, stepsOfPlay, theCup } from "../../lib/hall/queue-words.js";
import { portrait } from "../../lib/portrait.js";
import { classes, el, showPage } from "../../lib/render.js";
import { act, complaintView, request, TABLE } from "../../lib/request.js";
import { button, form, note, primary, submitButton, textBox, warning } from "../../lib/widgets.js";
import { counted } from "../../lib/words.js";

const PAIR_MINUTES = 1.5;
/** @type {Partial<Record<Intl.LDMLPluralRule, string>>} */
const ORDINALS = { one: "st", two: "nd", few: "rd", other: "th" };
/** @param {number} number */
const ordinal = (number) =>
  `${number}${ORDINALS[new Intl.PluralRules("en", { type: "ordinal" }).select(number)]}`;

const feed = watch();
/** @type {{ name: string, fighter: string | null }} */
const draft = { name: localStorage.getItem("slamcup name") ?? "", fighter: null };
/** @type {Api.QueueTerms | undefined} */
let terms;
/** @type {string | null} */
let me = null;
let queued = false; // Since this page was opened, and the visitor did not leave.

const myTurn = () => feed.latest.lobby?.up.find(({ who }) => who && who === me);

/** @param {string} name */
function join(name) {
  localStorage.setItem("slamcup name", name);
  act(async () => (me = (await request("POST queue/place", { body: { ...draft, name } })).who));
}

const leave = () =>
  act(async () => {
    await request("DELETE queue/place");
    [me, queued] = [null, false];
  });

/** @param {Api.QueueFighter} fighter */
function fighterView({ name }) {
  const chosen = draft.fighter === name;
  return button([portrait(name), el("b", {}, name)], () => (draft.fighter = chosen ? null : name), {
    "aria-pressed": chosen,
  });
}

/** @param {Api.Lobby} lobby @param {Api.QueueTerms} terms */
function joinView(lobby, terms) {
  const chosen = terms.fighters.find(({ name }) => name === draft.fighter);
  const box = {
    maxlength: terms.longest_name,
    placeholder: "Leave it empty for a made-up one",
    autocomplete: "nickname",
  };
  return [
    el("h1", {}, "Step right up!"),
    queued && el("p.blurb", { role: "status" }, "Your turn has come and gone. Join again for another."),
    lobby.match.map(({ name }) => primary(`I am ${name}, here for my match`, () => join(name))),
    form(
      () => join(draft.name),
      el(
        "label.stack.tight",
        {},
        "Your name, for the big screen",
        textBox(draft.name, (typed) => (draft.name = typed), box),
      ),
      el("div.fighters", { role: "group", "aria-label": "Your fighter" }, terms.fighters.map(fighterView)),
      el(
        "p.note.blurb",
        { "aria-live": "polite" },
        chosen
          ? [chosen.blurb, el("br"), `${chosen.gun} · DEX ${chosen.dex} · ${chosen.hp} hit points`]
          : "Pick a fighter, or leave it to luck.",
      ),
      complaintView(),
      submitButton(lobby.queue.length ? `Join the queue, behind ${lobby.queue.length}` : "Join the queue"),
    ),
  ];
}

/** @param {Api.Lobby} lobby @param {Api.Person} visitor @param {number} place */
function prospects(lobby, { who: me }, place) {
  if (lobby.match.some(({ who }) => who === me)) return "Your match starts when you are both here.";
  const pairs =
    Math.floor(place / 2) + (lobby.between ? 0 : 1) + (lobby.match.length && lobby.between ? 1 : 0);
  if (pairs) return `About ${counted(Math.ceil(pairs * PAIR_MINUTES), "minute")}. Keep this page open.`;
  const cup = lobby.reserved[me] ? ` Yours is ${theCup(lobby.reserved[me], feed)}.` : "";
  if (lobby.queue.length > 1 || !lobby.until) return `Go to the table.${cup}`;
  return `Waiting ${secondsLeft(lobby.until, feed)} s for a rival. Then the referee takes you on.${cup}`;
}

/** @param {Api.Lobby} lobby */
const stepsView = (lobby) =>
  el(
    "ol.drill",
    {},
    stepsOfPlay(lobby).map(([title, words]) => el("li", {}, el("b", {}, `${title}. `), words)),
  );

/** @param {Api.Lobby} lobby @param {number} place */
function waitingView(lobby, place) {
  const { name } = lobby.queue[place];
  return [
    el(
      "section.ticket.board.paper",
      { key: name },
      portrait(name),
      el("p.called", {}, name),
      el("h1", { "aria-live": "polite" }, place ? `You are ${ordinal(place + 1)} in line` : "You are next"),
      el("p", {}, prospects(lobby, lobby.queue[place], place)),
    ),
    complaintView(),
    stepsView(lobby),
    button("Leave the queue", leave),
  ];
}

/**
 * The player's own page does the rest. A new seat gets a new frame.
 * @param {Api.Lobby} lobby
 * @param {Api.Up} turn
 */
function turnView(lobby, { seat, on_phone: onPhone }) {
  return [
    el(
      "h1.on",
      {},
      el(
        "span",
        { role: "alert" },
        onPhone || !seat ? "You’re up!" : `You’re up! Take ${theCup(seat, feed)}.`,
      ),
    ),
    el("iframe", { title: "Your cup", src: `${TABLE}cup`, key: seat }),
    !onPhone && stepsView(lobby),
  ];
}

function queueView() {
  const [{ lobby, today }, turn] = [feed.latest, myTurn()];
  if (!lobby || !(lobby.open || turn))
    return [
      el("h1", {}, "Slamcup"),
      feed.online ? note("This table takes no walk-up duels just now.") : warning(feed.fault),
    ];
  const place = lobby.queue.findIndex(({ who }) => who === me);
  queued ||= place >= 0 || Boolean(turn);
  if (turn) return turnView(lobby, turn);
  return [
    feed.lost && warning(feed.fault),
    place < 0 ? terms && joinView(lobby, terms) : waitingView(lobby, place),
    fastestView("Fastest today", today?.fastest ?? [], { most: 5 }),
    leadersView("Most wins today", today?.leaders ?? [], { most: 5 }),
  ];
}

async function load() {
  [terms, { who: me }] = await Promise.all([request("GET queue/terms"), request("GET queue/place")]);
}

feed.on("online", (online) => online && act(load));

let wasUp = false;
showPage(() => {
  const up = Boolean(myTurn());
  if (up && !wasUp) navigator.vibrate?.([200, 100, 200]);
  wasUp = up;
  document.title = up ? "You’re up!" : "Slamcup: step up";
  return el("main", { class: classes({ playing: up }) }, queueView(), !terms && complaintView());
});
