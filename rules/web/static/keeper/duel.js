// The fight as it runs: what is wanted now comes first.

import { act } from "../controls/api.js";
import { askView, draftOf } from "../controls/asks.js";
import { el } from "../controls/view.js";
import { button, capital, fold, listed, note, primary } from "../controls/widgets.js";
import { cardView, eventsView, statsView } from "./cards.js";
import { ask, putNamed } from "./desk.js";
import { verdictView } from "./evidence.js";
import { playerForm, playerSummary } from "./players.js";
import { answersView, undoButton } from "./revise.js";
import { rulingForm } from "./ruling.js";
import { troubleAt } from "./seats.js";
import { pickOf } from "./showdown.js";

const LATEST_EVENTS = 4;

const seatOf = (desk, player) => desk.seats.find(({ id }) => id === player.seat);
const trouble = (desk, player) => player.seat && troubleAt(seatOf(desk, player));

function headline({ phase, waiting_on: waiting, verdict, outcome, asks, bell_rung: rung }) {
  if (outcome) return outcome.text;
  if (phase === "readying") return `Waiting for ${listed(waiting)}`;
  if (phase === "stalled") return `No word from the table of ${listed(waiting)}`;
  if (phase === "window") return verdict.first ? `${verdict.first} drew first` : "A dead heat";
  if (phase !== "facedown") return null;
  return asks.some(({ race }) => race?.bell) && !rung ? "Facedown: waiting for the bell" : "Facedown";
}

function raceView(desk, asking) {
  const { duel } = desk;
  const cup = ({ who, words }) => {
    const player = duel.players.find(({ name }) => name === who);
    const seat = seatOf(desk, player);
    let stance = player.seat ? trouble(desk, player) : "played by the referee";
    if (seat?.online)
      stance = seat.cup_down
        ? "cup down"
        : seat.ready
          ? "ready"
          : (seat.waiting_for ?? stance ?? "not ready");
    return el("li", {}, el("b", {}, who), `: ${stance}`, el("small", {}, `${capital(words)}.`));
  };
  const slammed = duel.verdict?.slams.map(({ who }) => who) ?? [];
  const given = { first: duel.verdict?.first, slammed, false_starts: duel.verdict?.false_starts ?? [] };
  const draft = draftOf({ id: asking.id, by: duel.phase });
  const ruling = [
    rulingForm(asking.race, draft, (value) => desk.send({ do: "answer", ask: asking.id, value }), given),
    button("Call a new facedown", () => desk.send({ do: "again", ask: asking.id })),
  ];
  return el(
    "section.ask.stack",
    { "data-key": asking.id, "aria-label": "The draw" },
    el("ul.cups", {}, asking.race.throws.map(cup)),
    duel.phase === "stalled"
      ? [duel.verdict && verdictView(duel.verdict), ruling]
      : fold("Rule on it yourself", ruling),
  );
}

function seatButton(desk, player) {
  let draft = player;
  const recast = () =>
    desk.open(`${player.name}'s seat and dice`, () => [
      playerForm(desk, draft, (changed) => (draft = changed)),
      primary("Carry on like this", () => desk.send({ do: "recast", player: draft })),
    ]);
  const fault = trouble(desk, player);
  const words = el("span", {}, playerSummary(desk, player), fault && el("small.fault", {}, capital(fault)));
  return button([words, el("b", {}, "Change")], recast, {}, ".line");
}

/** Lays wounds, cartridges and gun damage over each fighter's next set-up. */
function carryOver(desk, { outcome }) {
  for (const [name, carried] of Object.entries(outcome.data.carry)) {
    const pick = pickOf(desk, name);
    putNamed(desk.choices.picks, { ...pick, state: { ...pick.state, ...carried } });
  }
  desk.picked = Object.keys(outcome.data.carry).filter((name) => outcome.data.carry[name].hp > 0);
  desk.go("setup");
}

function callOff(desk) {
  desk.open("Call off the fight", () => [
    note("It stays in the history, unfinished."),
    primary("Call it off", () => desk.send({ do: "abandon" })),
  ]);
}

export function duelTab(desk) {
  const { duel } = desk;
  const again = (label) => primary(label, () => act(() => ask("POST", "rematch")));
  const fresh = button("New fight", () => desk.go("setup"));
  if (!duel) {
    return {
      body: [el("h1", {}, "The street is quiet"), note("No fight is running.")],
      actions: [fresh, again("The last fight again")],
    };
  }
  const { scene, events, answers, outcome } = duel;
  const earlier = events.slice(0, -LATEST_EVENTS);
  const player = (name) => duel.players.find((it) => it.name === name);
  const cardless = duel.players.filter(({ name }) => !scene.cards.some((card) => card.name === name));
  const asks = duel.asks.toSorted((a, b) => (a.by === "cup") - (b.by === "cup"));
  const now = [
    asks.map((asking) =>
      asking.race ? raceView(desk, asking) : askView(asking, desk.send, { keeper: true }),
    ),
    outcome?.data.carry && button("Keep wounds and gun damage for next time", () => carryOver(desk, duel)),
  ];
  const told = el(
    "div.told",
    {},
    earlier.length > 0 && fold("Earlier", eventsView(desk, earlier)),
    eventsView(desk, events.slice(-LATEST_EVENTS)),
  );
  return {
    body: [
      el("header.top", {}, el("h1", {}, scene.heading), !outcome && button("Call off", () => callOff(desk))),
      el("p.unseen", { role: "status" }, desk.caption),
      el(
        "div.columns",
        {},
        el(
          "div.stack",
          {},
          el("p.headline", { role: "status" }, headline(duel)),
          desk.notices.map(({ text }) => el("p.fault", {}, text)),
          // A choice is made in the light of what has just happened. Dice only need to be in reach.
          asks[0]?.choice ? [told, now] : [now, told],
          answersView(desk, answers),
        ),
        el(
          "div.stack",
          {},
          el("h2", {}, "How it stands"),
          statsView(desk, scene.stats),
          cardless.map((it) => seatButton(desk, it)),
          el(
            "div.cards",
            {},
            scene.cards.map((card) =>
              cardView(desk, card, player(card.name) && seatButton(desk, player(card.name))),
            ),
          ),
        ),
      ),
    ],
    actions: [undoButton(desk, answers), outcome && [fresh, again("Rematch")]],
  };
}
