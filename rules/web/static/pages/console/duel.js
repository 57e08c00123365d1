// The fight as it runs: what is wanted now comes first.

import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { button, fold, note, primary } from "../../lib/widgets.js";
import { capital, listed } from "../../lib/words.js";
import { cardView, eventsView, statsView } from "./cards.js";
import { answersView, disputeView, undoButton } from "./corrections.js";
import { declarationsIn, declarationsView } from "./declarations.js";
import { verdictView } from "./evidence.js";
import { playerForm, playerSummary, unplayed } from "./players.js";
import { rematch } from "./rematch.js";
import { rulingForm } from "./ruling.js";
import { troubleAt } from "./seats.js";
import { SummaryButton } from "./summary.js";

/** @import { ConsoleApp, Tab } from "./app.js" */
/** @import { RulingDraft } from "./ruling.js" */

const LATEST_EVENTS = 4;

const summary = new SummaryButton();

/** @param {ConsoleApp} app @param {Api.Player} player */
const seatOf = (app, player) => app.seats.find(({ id }) => id === player.seat);
/** @param {ConsoleApp} app @param {Api.Player} player */
const trouble = (app, player) => player.seat && troubleAt(seatOf(app, player));

/** @param {Api.Duel} duel */
function headline({ phase, waiting_on: waiting, verdict, outcome, asks, bell_rung: rung }) {
  if (outcome) return outcome.text;
  if (phase === "readying")
    return waiting.length ? `Waiting for ${listed(waiting)}` : "The last round is being told";
  if (phase === "stalled")
    return waiting.length ? `No word from the table of ${listed(waiting)}` : "The facedown keeps failing";
  if (phase === "window") return verdict?.first ? `${verdict.first} drew first` : "A dead heat";
  if (phase !== "facedown") return null;
  return asks.some(({ race }) => race?.bell) && !rung ? "Facedown: waiting for the bell" : "Facedown";
}

/** @param {ConsoleApp} app @param {Api.Player | undefined} player */
function stanceOf(app, player) {
  if (!player?.seat) return "played by the referee";
  const seat = seatOf(app, player);
  if (!seat?.online) return troubleAt(seat);
  if (seat.cup_down) return "cup down";
  return seat.ready ? "ready" : (seat.waiting_for ?? troubleAt(seat) ?? "not ready");
}

/** @type {{ key: string, draft: RulingDraft }} It starts afresh with each race, and each phase of one. */
let unsent = { key: "", draft: {} };

/** @param {ConsoleApp} app @param {Api.Duel} duel @param {Api.Asking} asking @param {Api.Race} race */
function raceView(app, duel, asking, race) {
  /** @param {Api.Throw} thrown */
  const cup = ({ who, words }) => {
    const stance = stanceOf(
      app,
      duel.players.find(({ name }) => name === who),
    );
    return el("li", {}, el("b", {}, who), `: ${stance}`, el("small", {}, `${capital(words)}.`));
  };
  const slammed = duel.verdict?.slams.map(({ who }) => who) ?? [];
  const given = {
    first: duel.verdict?.first ?? null,
    slammed,
    false_starts: duel.verdict?.false_starts ?? [],
  };
  const key = `${asking.id} ${duel.phase}`;
  if (unsent.key !== key) unsent = { key, draft: {} };
  const ruling = [
    rulingForm(race, unsent.draft, (value) => app.send({ do: "answer", ask: asking.id, value }), given),
    button("Call a new facedown", () => app.send({ do: "again", ask: asking.id })),
  ];
  return el(
    "section.ask.stack",
    { key: asking.id, "data-ask": asking.id, "aria-label": "The draw" },
    el("ul.cups", {}, race.throws.map(cup)),
    duel.phase === "stalled"
      ? [duel.verdict && verdictView(duel.verdict), ruling]
      : fold("Rule on it yourself", ruling),
  );
}

/** @param {ConsoleApp} app @param {Api.Player} player */
function seatButton(app, player) {
  let draft = player;
  const duel = app.duel?.id;
  const recast = () =>
    openDialog(`${player.name}'s seat and dice`, () => [
      playerForm(app, draft, (changed) => (draft = changed)),
      primary("Carry on like this", () => app.send({ do: "recast", duel, player: draft })),
    ]);
  const fault = trouble(app, player);
  const words = el("span", {}, playerSummary(app, player), fault && el("small.fault", {}, capital(fault)));
  return button([words, el("b", {}, "Change")], recast, { class: "line" });
}

/** @param {ConsoleApp} app @param {Api.Duel} duel */
function callOff(app, { id }) {
  openDialog("Call off the fight", () => [
    note("It stays in the history, unfinished."),
    primary("Call it off", () => app.send({ do: "abandon", duel: id })),
  ]);
}

/** @param {ConsoleApp} app @returns {Tab} */
export function duelTab(app) {
  const { duel } = app;
  /** @param {string} label */
  const again = (label) => primary(label, () => rematch(app));
  const fresh = button("New fight", () => app.go("setup"));
  if (!duel) {
    return {
      body: [el("h1", {}, "The street is quiet"), note("No fight is running.")],
      actions: [fresh, again("The last fight again")],
    };
  }
  const { scene, events, outcome } = duel;
  const earlier = events.slice(0, -LATEST_EVENTS);
  /** @param {Api.Card} card */
  const seating = ({ name, lasting }) => {
    // Whoever joins a showdown between rounds has no player until they are given one.
    const player = duel.players.find((it) => it.name === name) ?? (lasting.guns && unplayed(name));
    return player && seatButton(app, player);
  };
  const cardless = duel.players.filter(({ name }) => !scene.cards.some((card) => card.name === name));
  const asks = duel.asks.toSorted((a, b) => Number(a.by === "cup") - Number(b.by === "cup"));
  const declarations = declarationsIn(asks);
  const now = [
    declarationsView(app, declarations),
    asks
      .filter((it) => !declarations.includes(it))
      .map((asking) => (asking.race ? raceView(app, duel, asking, asking.race) : app.askView(asking))),
    outcome && summary.view(duel.id, duel.announced),
  ];
  const told = el(
    "div",
    {},
    earlier.length > 0 && fold("Earlier", eventsView(earlier)),
    eventsView(events.slice(-LATEST_EVENTS)),
  );
  return {
    body: [
      el(
        "header.top",
        {},
        el("h1", {}, scene.heading),
        !outcome && button("Call off", () => callOff(app, duel)),
      ),
      el("p.unseen", { role: "status" }, app.caption),
      el(
        "div.columns",
        {},
        el(
          "div.stack",
          {},
          el("p.headline", { role: "status" }, headline(duel)),
          disputeView(app, duel),
          app.alerts.map(({ text }) => el("p.fault", {}, text)),
          // A choice is made in the light of what has just happened. Dice only need to be in reach.
          asks[0]?.choice ? [told, now] : [now, told],
          answersView(app, duel),
        ),
        el(
          "div.stack",
          {},
          el("h2", {}, "How it stands"),
          statsView(scene.stats),
          cardless.map((it) => seatButton(app, it)),
          el(
            "div.cards",
            {},
            scene.cards.map((card) => cardView(card, seating(card))),
          ),
        ),
      ),
    ],
    actions: [undoButton(app, duel), outcome && [fresh, again("Rematch")]],
  };
}
