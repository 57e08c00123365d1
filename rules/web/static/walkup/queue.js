// A visitor's phone: joins the queue, says where he stands, and is his cup when he is on.

import { $ } from "../common/dom.js";
import { Feed, TABLE } from "../common/feed.js";
import { portrait } from "../common/portrait.js";
import { act, api, complaintView } from "../controls/api.js";
import { drawWith, el, patch, refresh } from "../controls/view.js";
import { button, form, note, primary, submitButton, textBox } from "../controls/widgets.js";
import { counted, fastestView, leadersView } from "../hall/boards.js";
import { Poll } from "../hall/poll.js";
import { secondsLeft, steps, theCup } from "./words.js";

const PAIR_MINUTES = 1.5;
const ORDINALS = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinal = (number) => number + ORDINALS[new Intl.PluralRules("en", { type: "ordinal" }).select(number)];

const feed = new Feed();
const draft = { name: localStorage.getItem("slamcup name") ?? "", fighter: null };
let terms = null;
let lobby = null;
let me = null;
let queued = false; // Since this page was opened, and he did not leave.

const myTurn = () => lobby?.up.find(({ who }) => who && who === me);
const today = new Poll("/hall/today", 4000, () => !myTurn());

function join(name) {
  localStorage.setItem("slamcup name", name);
  act(async () => (me = (await api("POST", "queue/place", { ...draft, name })).who));
}

const leave = () =>
  act(async () => {
    await api("DELETE", "queue/place");
    [me, queued] = [null, false];
  });

function fighterView({ name }) {
  const chosen = draft.fighter === name;
  return button([portrait(name), el("b", {}, name)], () => (draft.fighter = chosen ? null : name), {
    "aria-pressed": String(chosen),
  });
}

function joinView() {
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

function prospects(place) {
  if (lobby.match.some(({ who }) => who === me)) return "Your match starts when you are both here.";
  const pairs =
    Math.floor(place / 2) + (lobby.between ? 0 : 1) + (lobby.match.length && lobby.between ? 1 : 0);
  if (pairs) return `About ${counted(Math.ceil(pairs * PAIR_MINUTES), "minute")}. Keep this page open.`;
  const cup = lobby.reserved[me] ? ` Yours is ${theCup(lobby.reserved[me], feed)}.` : "";
  if (lobby.queue.length > 1 || !lobby.until) return `Go to the table.${cup}`;
  return `Waiting ${secondsLeft(lobby, feed)} s for a rival. Then the referee takes you on.${cup}`;
}

const stepsView = () =>
  el(
    "ol.drill",
    {},
    steps(lobby).map(([title, words]) => el("li", {}, el("b", {}, `${title}. `), words)),
  );

function waitingView(place) {
  const { name } = lobby.queue[place];
  return [
    el(
      "section.ticket.board.paper",
      { "data-key": name },
      portrait(name),
      el("p.called", {}, name),
      el("h1", { "aria-live": "polite" }, place ? `You are ${ordinal(place + 1)} in line` : "You are next"),
      el("p", {}, prospects(place)),
    ),
    complaintView(),
    stepsView(),
    button("Leave the queue", leave),
  ];
}

/** The player's own page does the rest. A new seat gets a new frame. */
function onView({ seat, on_phone: onPhone }) {
  return [
    el("h1.on", { role: "alert" }, onPhone ? "You’re up!" : `You’re up! Take ${theCup(seat, feed)}.`),
    el("iframe", { title: "Your cup", src: `${TABLE}cup`, "data-key": seat }),
    !onPhone && stepsView(),
  ];
}

function view() {
  if (!lobby?.open && !myTurn())
    return [el("h1", {}, "Slamcup"), feed.state && note("This table takes no walk-up duels just now.")];
  const place = lobby.queue.findIndex(({ who }) => who === me);
  queued ||= place >= 0 || Boolean(myTurn());
  if (myTurn()) return onView(myTurn());
  const { fastest = [], leaders = [] } = today.latest ?? {};
  return [
    !feed.online && el("p.warning", { role: "alert" }, "Lost the table. Trying again…"),
    place < 0 ? terms && joinView() : waitingView(place),
    fastestView("Fastest today", fastest, { most: 5 }),
    leadersView("Most wins today", leaders, { most: 5 }),
  ];
}

feed.on("lobby", (latest) => {
  const before = myTurn();
  lobby = latest;
  if (myTurn() && !before) navigator.vibrate?.([200, 100, 200]);
  if (before && !myTurn()) today.now();
  document.title = myTurn() ? "You’re up!" : "Slamcup: step up";
  refresh();
});
feed.on("online", (online) => {
  if (!online) return refresh();
  const load = async () =>
    ([terms, { who: me }] = await Promise.all(["terms", "place"].map((part) => api("GET", `queue/${part}`))));
  act(load);
});
setInterval(() => lobby?.until && lobby.between && refresh(), 500);
drawWith(() => patch($("main"), view(), !terms && complaintView()));
