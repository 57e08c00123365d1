// Setting up a showdown from the roster: tap the fighters, and last time's choices do the rest.

import { portrait } from "../../lib/portrait.js";
import { el } from "../../lib/render.js";
import { act, faultsWithin, LatestAnswer, request } from "../../lib/request.js";
import { adviceView, schemaFields } from "../../lib/schema-form.js";
import { button, fold, keys, labelled, menu, note, numberBox, row, tick } from "../../lib/widgets.js";
import { capital } from "../../lib/words.js";
import { Search } from "../../pages/console/fighter-list.js";
import { openImport } from "../../pages/console/importing.js";
import { seatPlayers } from "../../pages/console/players.js";
import { encountersView, saveEncounter } from "./encounters.js";
import { fighterView } from "./fighter-form.js";
import { oddsView } from "./odds.js";
import { Picks, sideOf } from "./picks.js";

/** @import { Fault } from "../../lib/request.js" */
/** @import { Options } from "../../lib/widgets.js" */
/** @import { ConsoleApp } from "../../pages/console/app.js" */
/** @import { SetupForm } from "../../pages/console/setup.js" */
/** @import { Showdown } from "./fighter-form.js" */

/** @typedef {Api.SetupPreview["setup"]} Ground A showdown's set-up, less its fighters. */

const lineUp = new LatestAnswer((/** @type {Sent.LineUp} */ body) =>
  request("POST keeper/line-up", { body }),
);

const search = new Search();
/** @type {Picks | undefined} */
let picked;

/** @type {Options<string>} */
const AFTER_ROUND = [
  ["ask", "Ask me"],
  ["auto", "Fight on"],
  ["stop", "Stop"],
];

/** @param {Picks} picks @param {Api.Character[]} characters */
function pickers(picks, characters) {
  /** @param {Api.Character} character */
  const toggleButton = ({ id, name, hp, max_hp, state }) => {
    const hurt = state === "standing" ? hp !== max_hp && `${hp} of ${max_hp}` : capital(state);
    const label = el("span", {}, name, hurt && el("small.fault", {}, hurt));
    return button([portrait(name), label], () => picks.toggle(id), {
      "aria-pressed": picks.of(id).length > 0,
      key: id,
    });
  };
  return el("div.pickers", { role: "group", "aria-label": "Fighters" }, characters.map(toggleButton));
}

/** @param {ConsoleApp} app @param {Picks} picks @param {Api.GameForm} game */
function rosterView(app, picks, game) {
  const { roster, ready_made: readyMade } = app.catalogue;
  const last = app.choices.last.filter(({ character }) => app.character(character));
  const inSight = [...picks.all, ...last].map(({ character }) => character);
  const own = () => search.view(roster, (some) => pickers(picks, some), inSight);
  return [
    roster.length > 1
      ? [own(), readyMade.length > 0 && fold("Ready-made fighters", pickers(picks, readyMade))]
      : pickers(picks, app.everyone),
    encountersView(app, picks, game.name),
    row(
      !picks.all.length &&
        last.length > 2 &&
        button(`The same ${last.length} as last time`, () => picks.restore(last)),
      picks.all.length > 0 &&
        button("Save as an encounter", () => saveEncounter(app, picks, app.choices.setups[game.name])),
      button("Import", () => openImport(app)),
    ),
  ];
}

/** @param {ConsoleApp} app @param {Showdown} showdown */
function sidesView(app, showdown) {
  const { all, side: next } = showdown.picks;
  return [...new Set([...all.map(sideOf), next])].map((side) => {
    const theirs = all.filter((pick) => sideOf(pick) === side);
    const cards = theirs.map((pick) => fighterView(app, showdown, pick));
    if (!side) return el("div.side", { key: "" }, el("div.cards", {}, cards));
    return el(
      "section.side",
      { key: side, "aria-label": side },
      el("h2", {}, side),
      cards.length ? el("div.cards", {}, cards) : note("Tap the fighters of this side."),
    );
  });
}

/**
 * For the picked characters whose guns are not full.
 * @param {ConsoleApp} app
 * @param {Picks} picks
 */
function reloadButton(app, picks) {
  const short = picks.all.flatMap(({ character, copy_named }) => {
    const states = Object.entries((!copy_named && app.character(character)?.gun_states) || {});
    const guns = states.filter(([, { loaded }]) => loaded !== null).map(([gun]) => [gun, { loaded: null }]);
    return guns.length ? [{ characters: [character], guns: Object.fromEntries(guns) }] : [];
  });
  const reload = async () => {
    for (const whose of short)
      await request("POST keeper/roster/adjust", { body: { ...whose, reason: "Reloaded before a fight" } });
    await app.refresh();
  };
  return short.length > 0 && button("Reload everyone", () => act(reload));
}

/** @param {Ground} ground @param {Fault[]} faults */
function temperatureView(ground, faults) {
  const scale = "temperature_f" in ground ? "temperature_f" : "temperature_c";
  /** @param {string} wanted */
  const rescale = (wanted) => {
    if (wanted === scale) return;
    const degrees = ground[scale] ?? null;
    const converted = wanted === "temperature_f" ? degrees * 1.8 + 32 : (degrees - 32) / 1.8;
    delete ground[scale];
    ground[wanted] = degrees === null ? null : Math.round(converted * 10) / 10;
  };
  const box = numberBox(ground[scale], (degrees) => (ground[scale] = degrees), {
    whole: false,
    placeholder: "mild",
  });
  return el(
    "div.item",
    {},
    labelled("Temperature", box, adviceView(faultsWithin(faults, scale))),
    keys(
      "Scale",
      [
        ["temperature_c", "°C"],
        ["temperature_f", "°F"],
      ],
      [scale],
      rescale,
    ),
  );
}

/** @param {Showdown} showdown @param {Ground} ground */
function groundView({ game, picks, lined, faults }, ground) {
  const distance = { distance_yards: "Distance in yards" };
  return [
    el(
      "div.street",
      {},
      schemaFields(game.schema, game.schema, ground, (key, it) => (ground[key] = it), distance, faults),
      temperatureView(ground, faults),
      tick("Just for fun", picks.forFun, (on) => (picks.forFun = on), "Nobody keeps a wound from it."),
    ),
    lined?.scene.stats.flatMap(({ why }) => why).map((remark) => note(remark)),
  ];
}

/** @param {ConsoleApp} app @param {Api.GameForm} game @param {Ground} ground */
function settingsView(app, game, ground) {
  const { schema } = game;
  /** @param {string} key @param {unknown} value */
  const set = (key, value) => (ground[key] = value);
  const seconds = numberBox(app.choices.window_s, (it) => (app.choices.window_s = it), {
    whole: false,
    min: 0.05,
    max: 30,
    placeholder: "usual",
  });
  const settings = ground.settings ?? {};
  return fold(
    "Settings",
    labelled(
      "If more than one side stands",
      menu(AFTER_ROUND, ground.after_round ?? "ask", (it) => set("after_round", it)),
    ),
    ground.after_round === "auto" &&
      schemaFields(schema, schema, ground, set, { max_rounds: "Rounds before a tiebreak" }),
    labelled("Seconds to outdraw", seconds),
    schemaFields(schema, schema.properties.settings, settings, (key, it) =>
      set("settings", { ...settings, [key]: it }),
    ),
  );
}

/** @param {number} many */
function armingLabel(many) {
  if (many < 2) return `Tap ${many ? "another fighter" : "two fighters"}`;
  return `Arm ${many > 2 ? `all ${many}` : "the duel"}`;
}

/** @param {ConsoleApp} app @param {Api.GameForm} game @returns {SetupForm} */
export function showdownForm(app, game) {
  // Its fighters come from the roster, and its Keeper calls each round.
  const { fighters: _fighters, after_round: _after, ...usual } = game.example;
  app.choices.setups[game.name] ??= structuredClone(usual);
  picked ??= new Picks(app);
  picked.keep();
  const [picks, ground] = [picked, app.choices.setups[game.name]];
  const { all, side } = picks;
  const question = { ground: { ...ground, just_for_fun: picks.forFun }, picks: all };
  const waiting = Boolean(side) && new Set(all.map(sideOf)).size < 2;
  const enough = all.length > 1 && !waiting;
  const revisions = all.map(({ character }) => app.character(character));
  const {
    value: lined,
    error,
    faults,
  } = enough
    ? lineUp.to(question, revisions, app.catalogue.guns, app.feed.online)
    : { value: null, error: null, faults: [] };
  const showdown = { game, picks, players: seatPlayers(app, all.map(picks.nameOf), game), lined, faults };
  return {
    error,
    label: waiting ? "Tap the other side" : armingLabel(all.length),
    prepare: enough ? () => lineUp.fetch(question) : null,
    started: () => picks.clear(),
    beside: button("Against…", () => picks.nextSide(), {
      disabled: !all.some((pick) => sideOf(pick) === side),
    }),
    body: [
      rosterView(app, picks, game),
      el("div.stack", {}, sidesView(app, showdown), reloadButton(app, picks)),
      all.length > 0 &&
        !app.seats.length &&
        note("No cup is connected, so the referee will play everyone. Add phones under Seats."),
      groundView(showdown, ground),
      el(
        "div.columns",
        {},
        lined && !error && el("section.stack", {}, oddsView(lined.setup)),
        settingsView(app, game, ground),
      ),
    ],
  };
}
