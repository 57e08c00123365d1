// A visitor's phone: joins the queue, says where they stand, and is their cup in their turn.

import { secondsLeft } from "../../lib/asks/time-left.js";
import { watch } from "../../lib/feed.js";
import { fastestView, leadersView } from "../../lib/hall/boards.js";
import { namesakeView } from "../../lib/hall/namesake.js";
import { stepsOfPlay, theCup } from "../../lib/hall/queue-words.js";
import { portrait } from "../../lib/portrait.js";
import { classes, el, showPage } from "../../lib/render.js";
import { act, attempt, complaintView, request, TABLE } from "../../lib/request.js";
import { browserStorage } from "../../lib/storage.js";
import { button, form, note, primary, submitButton, textBox, warning } from "../../lib/widgets.js";
import { counted } from "../../lib/words.js";

const PAIR_MINUTES = 1.5;
/** @type {Partial<Record<Intl.LDMLPluralRule, string>>} */
const ORDINALS = { one: "st", two: "nd", few: "rd", other: "th" };
/** @param {number} number */
const ordinal = (number) =>
  `${number}${ORDINALS[new Intl.PluralRules("en", { type: "ordinal" }).select(number)]}`;

const feed = watch();
/** @type {{ name: string, fighter: string | null, code: string }} */
const draft = { name: browserStorage.get("slamcup name") ?? "", fighter: null, code: "" };
/** @type {Api.QueueTerms | undefined} */
let terms;
/** @type {string | null} */
let me = browserStorage.get("slamcup who"); // Who last joined from this phone, at any table.
/** @type {Api.QueuePlace} What this table holds for this phone. */
let place = { who: null, seat: null };
let left = false; // By their own choice, so there is nothing to explain.
/** @type {Api.Namesake | null} */
let namesake = null;

const myTurn = () => feed.latest.lobby?.up.find(({ who }) => who && who === me);
const myMatchTable = () => (me ? feed.latest.lobby?.called_to[me] : undefined);
/** @param {Api.Lobby} lobby */
const myEntry = ({ match }) => match.find(({ who }) => who === me);

/** @param {Api.QueuePlace} latest */
function hold(latest) {
  place = latest;
  if (place.who) browserStorage.set("slamcup who", (me = place.who));
}

/** @param {string} name */
function join(name) {
  browserStorage.set("slamcup name", name);
  left = false;
  return act(async () => {
    hold(await request("POST queue/place", { body: { ...draft, name } }));
    [namesake, draft.code] = [null, ""];
  });
}

/** @param {string} name */
const signUp = (name) =>
  act(async () => {
    namesake = await request("GET queue/namesake", { params: { name } });
    if (!namesake) await join(name);
  });

/** @param {Api.Namesake} entrant */
const codeView = ({ name }) =>
  form(
    () => join(name),
    el("h1", {}, `Are you ${name}?`),
    note("That name is in the bracket. The organiser has its code. If it is not you, add an initial."),
    el(
      "label.stack.tight",
      {},
      "Check-in code",
      textBox(draft.code, (code) => (draft.code = code), { required: true, autocomplete: "one-time-code" }),
    ),
    complaintView(),
    submitButton(`I am ${name}`),
    button("Go back", () => act(() => (namesake = null))),
  );

const leave = () =>
  act(async () => {
    await request("DELETE queue/place");
    [place, left] = [{ who: null, seat: null }, true];
  });

function disown() {
  browserStorage.set("slamcup who", (me = null));
  return leave();
}

/** A phone that has played as somebody else gets a plain button. @param {Api.Person} [entrant] */
function checkInButton(entrant) {
  if (!entrant) return null;
  const { who, name } = entrant;
  return (me && me !== who ? button : primary)(`I am ${name}, here for my match`, () => signUp(name), {
    key: who,
  });
}

/** Why their last turn ended, and any match that they are called to. @param {Api.Lobby} lobby */
function newsView(lobby) {
  const table = myMatchTable();
  const where = myEntry(lobby) ? " here." : `. Go to ${table} now, and scan its code.`;
  const ending = me && !left && lobby.endings[me];
  return [
    ending && el("p.news", { role: "status" }, ending),
    table && el("p.news", { role: "alert" }, `Your match is called${where}`),
    lobby.champion?.who === me && el("p.news", {}, "You are the champion!"),
  ];
}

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
    newsView(lobby),
    lobby.match.filter((it) => !it.checked_in).map(checkInButton),
    form(
      () => signUp(draft.name),
      el(
        "label.stack.tight",
        {},
        "Your name, for the big screen",
        textBox(draft.name, (typed) => ([draft.name, namesake] = [typed, null]), box),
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
      namesake
        ? namesakeView(namesake, join)
        : submitButton(
            lobby.queue.length ? `Join the queue, behind ${lobby.queue.length}` : "Join the queue",
          ),
    ),
  ];
}

/** @param {Api.Lobby} lobby @param {string} who */
const myCup = ({ reserved }, who) => (reserved[who] ? ` Yours is ${theCup(reserved[who], feed)}.` : "");

/** @param {Api.Lobby} lobby @param {number} ahead */
function prospects(lobby, ahead) {
  const { who } = lobby.queue[ahead];
  if (lobby.called_to[who]) return "You keep your place in this queue until you check in.";
  const paired = lobby.next.some((it) => it.who === who);
  const pairs = (paired ? 0 : Math.floor(ahead / 2)) + (lobby.between && !lobby.match.length ? 0 : 1);
  if (pairs) return `About ${counted(Math.ceil(pairs * PAIR_MINUTES), "minute")}. Keep this page open.`;
  if (lobby.next.length > 1 || !lobby.until) return `Go to the table.${myCup(lobby, who)}`;
  const seconds = secondsLeft(lobby.until, feed);
  return `Waiting ${seconds} s for a rival. Then the referee takes you on.${myCup(lobby, who)}`;
}

/** @param {Api.Lobby} lobby */
const stepsView = (lobby) =>
  el(
    "ol.drill",
    {},
    stepsOfPlay(lobby).map(([title, words]) => el("li", {}, el("b", {}, `${title}. `), words)),
  );

/** @param {string} name @param {string} heading @param {string} words */
const ticketView = (name, heading, words) =>
  el(
    "section.ticket.board.paper",
    { key: name },
    portrait(name),
    el("p.called", {}, name),
    el("h1", { "aria-live": "polite" }, heading),
    el("p", {}, words),
  );

/** @param {Api.Lobby} lobby @param {number} ahead */
function waitingView(lobby, ahead) {
  const inLine = ahead ? `You are ${ordinal(ahead + 1)} in line` : "You are next";
  const heading = myMatchTable() ? "Your match comes first" : inLine;
  return [
    newsView(lobby),
    checkInButton(myEntry(lobby)),
    ticketView(lobby.queue[ahead].name, heading, prospects(lobby, ahead)),
    complaintView(),
    stepsView(lobby),
    button("Leave the queue", leave),
  ];
}

/** @param {Api.Lobby} lobby @param {Api.Entrant} entrant */
const calledView = (lobby, entrant) => [
  newsView(lobby),
  ticketView(entrant.name, "Check in", "Or you may lose the match unplayed."),
  checkInButton(entrant),
  complaintView(),
  button(`I am not ${entrant.name}`, disown),
];

/** @param {Api.Lobby} lobby @param {Api.Entrant} entrant */
function checkedInView(lobby, { who, name }) {
  const rival = lobby.match.find((it) => it.who !== who);
  const wait = lobby.between && lobby.until ? ` ${secondsLeft(lobby.until, feed)} s` : "";
  const words = lobby.between ? `Waiting${wait} for ${rival?.name}.` : "You are on after this duel.";
  const cup = lobby.reserved[who] ? ` Rattle ${theCup(lobby.reserved[who], feed)}, and no other.` : "";
  return [
    ticketView(name, "Checked in", words + (lobby.between ? cup : "")),
    complaintView(),
    stepsView(lobby),
    button(`I am not ${name}`, disown),
  ];
}

/**
 * The player's own page does the rest, if this phone holds the seat. A new seat gets a new frame.
 * @param {Api.Lobby} lobby
 * @param {Api.SeatedPlayer} turn
 */
function turnView(lobby, { seat, on_phone: onPhone, phoneless }) {
  const call = onPhone || !seat ? "You’re up!" : `You’re up! Take ${theCup(seat, feed)}.`;
  const mine = seat === place.seat;
  return [
    el("h1.on", {}, el("span", { role: "alert" }, call)),
    mine && el("iframe", { title: "Your cup", src: `${TABLE}cup`, key: seat }),
    !onPhone && stepsView(lobby),
    phoneless && checkInButton(myEntry(lobby)),
    !mine && complaintView(),
  ];
}

/** @param {Api.Lobby} lobby */
function standingView(lobby) {
  const ahead = lobby.queue.findIndex(({ who }) => who === place.who);
  const entrant = lobby.match.find((it) => it.who === place.who && it.checked_in);
  if (entrant) return checkedInView(lobby, entrant);
  if (ahead >= 0) return waitingView(lobby, ahead);
  const called = myEntry(lobby);
  return called ? calledView(lobby, called) : terms && joinView(lobby, terms);
}

function queueView() {
  const [{ lobby, today }, turn] = [feed.latest, myTurn()];
  if (!lobby || !(lobby.open || turn))
    return [
      el("h1", {}, "Slamcup"),
      lobby && newsView(lobby),
      feed.online ? note("This table takes no walk-up duels just now.") : warning(feed.fault),
    ];
  if (namesake?.needs_code) return codeView(namesake);
  if (turn) return turnView(lobby, turn);
  return [
    feed.lost && warning(feed.fault),
    standingView(lobby),
    fastestView("Fastest today", today?.fastest ?? [], { most: 5 }),
    leadersView("Most wins today", today?.leaders ?? [], { most: 5 }),
  ];
}

const askForPlace = async () => hold(await request("GET queue/place"));

feed.on("online", (online) => {
  if (online) act(async () => ([terms] = await Promise.all([request("GET queue/terms"), askForPlace()])));
});

feed.on("lobby", ({ queue, up }) => {
  const turn = myTurn();
  if (turn && turn.seat !== place.seat) attempt(askForPlace);
  // The name may have been made up or changed, and it is by that name that they come back.
  const shown = [...queue, ...up].find(({ who }) => who && who === place.who);
  if (shown) browserStorage.set("slamcup name", (draft.name = shown.name));
});

let lastCall = "";
showPage(() => {
  const call = myTurn() ? "You’re up!" : myMatchTable() ? "Your match is called!" : "";
  if (call && call !== lastCall) navigator.vibrate?.([200, 100, 200]);
  lastCall = call;
  document.title = call || "Slamcup: step up";
  return el("main", { class: classes({ playing: myTurn() }) }, queueView(), !terms && complaintView());
});
