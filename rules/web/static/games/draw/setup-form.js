// Setting up a showdown from the roster: tap the fighters, and last time's choices do the rest.

import { portrait } from "../../lib/portrait.js";
import { el } from "../../lib/render.js";
import { LatestAnswer, request } from "../../lib/request.js";
import { schemaFields } from "../../lib/schema-form.js";
import { button, fold, keys, labelled, menu, note, numberBox } from "../../lib/widgets.js";
import { capital } from "../../lib/words.js";
import { putNamed } from "../../pages/console/app.js";
import { cardView, reasons } from "../../pages/console/cards.js";
import { searchable } from "../../pages/console/fighter-list.js";
import { cast, playerForm, playerSummary, recast } from "../../pages/console/players.js";
import { oddsView } from "./odds.js";

/** @import { Options, Setter } from "../../lib/widgets.js" */
/** @import { ConsoleApp } from "../../pages/console/app.js" */
/** @import { SetupForm } from "../../pages/console/setup.js" */

/** @typedef {Api.SetupPreview["setup"]} Ground A showdown's set-up, less its fighters. */

const lineUp = new LatestAnswer((/** @type {Sent.LineUp} */ body) =>
  request("POST keeper/line-up", { body }),
);

const FIGHTER = { $ref: "#/$defs/Fighter" };
const SHAPE = { side: "Side", hp: "Hit points", loaded: "Cartridges loaded", condition: "Their gun is" };
const COLD = {
  bundled: "In heavy clothing",
  clothing_waived: "Used to heavy clothing",
  warmed: "Gun is warmed",
  damp: "Gun is damp",
  winter_oil: "Winter oil",
  cut_guard: "Trigger guard cut off",
  warps: "Warps in the barrel",
};
const OF_THE_GUN = ["loaded", "condition", "warmed", "eased", "damp", "warps"];
/** @type {Options<string>} */
const AFTER_ROUND = [
  ["ask", "Ask me"],
  ["auto", "Fight on"],
  ["stop", "Stop"],
];

/** @param {ConsoleApp} app @param {string} name @returns {Api.RememberedPick} */
const pickOf = (app, name) =>
  app.choices.picks.find((pick) => pick.name === name) ?? {
    name,
    gun: null,
    plan: null,
    targets: [],
    state: {},
  };

/** @param {Record<string, unknown>} state @param {string[]} names */
const without = (state, names) =>
  Object.fromEntries(Object.entries(state).filter(([name]) => !names.includes(name)));

/** @param {ConsoleApp} app @param {Api.Sheet[]} sheets */
function pickers(app, sheets) {
  /** @param {Api.Sheet} sheet */
  const toggleButton = ({ name }) => {
    const place = app.picked.indexOf(name);
    const toggle = () => (app.picked = place < 0 ? [...app.picked, name] : app.picked.toSpliced(place, 1));
    return button([portrait(name), el("span", {}, name)], toggle, {
      "aria-pressed": place >= 0,
      key: name,
    });
  };
  return el("div.pickers", { role: "group", "aria-label": "Fighters" }, sheets.map(toggleButton));
}

/** @param {ConsoleApp} app */
function rosterView(app) {
  const { roster, ready_made: readyMade } = app.catalogue;
  const last = app.choices.last.filter((name) => app.everyone.some((sheet) => sheet.name === name));
  const own = () => searchable(roster, (some) => pickers(app, some), [...app.picked, ...last]);
  return [
    roster.length > 1
      ? [own(), fold("Ready-made fighters", pickers(app, readyMade))]
      : pickers(app, app.everyone),
    !app.picked.length &&
      last.length > 2 &&
      button(`The same ${last.length} as last time`, () => (app.picked = last)),
  ];
}

/** @param {Api.DeclarationForm} form @param {Setter<Partial<Api.RememberedPick>>} change */
function declarationView(form, change) {
  const { plan, plans, targets, enemies } = form;
  /** @param {string} name @param {number} shot */
  const target = (name, shot) =>
    labelled(
      targets.length > 1 ? `Shot ${shot + 1} at` : "At",
      menu(
        enemies.map((enemy) => [enemy, enemy]),
        name,
        (enemy) => change({ targets: targets.with(shot, enemy) }),
      ),
    );
  return [
    labelled(
      "Declares",
      menu(
        plans.map(([name, words]) => [name, capital(words)]),
        plan,
        (name) => change({ plan: name }),
      ),
    ),
    enemies.length > 1 && targets.map(target),
  ];
}

/**
 * @param {ConsoleApp} app
 * @param {Api.GameForm} game
 * @param {Api.Sheet} sheet
 * @param {Api.Player[]} players
 * @param {Api.LinedUp | null} lined
 */
function fighterView(app, game, sheet, players, lined) {
  const { name } = sheet;
  const [pick, player] = [pickOf(app, name), players[players.findIndex((it) => it.name === name)]];
  /** @param {Partial<Api.RememberedPick>} part */
  const change = (part) => putNamed(app.choices.picks, { ...pick, ...part });
  const place = lined?.players.indexOf(name) ?? -1;
  const card = lined?.scene.cards[place] ?? { name, subtitle: sheet.blurb, stats: [] };
  const standing = { ...sheet, ...lined?.setup.fighters[place], ...pick.state };
  /** @param {Record<string, string>} only */
  const form = (only) =>
    schemaFields(
      game.schema,
      FIGHTER,
      standing,
      (key, it) => change({ state: { ...pick.state, [key]: it } }),
      only,
    );
  /** @type {Options<string>} */
  const guns = app.catalogue.guns.map((gun) => [gun.name, gun.name]);
  /** @param {string} gun */
  const rearm = (gun) => change({ gun, state: without(pick.state, OF_THE_GUN) });
  const chilly = standing.bundled || (lined?.scene.stats.length ?? 0) > 1;
  return cardView(
    { ...card, state: "", stats: card.stats.filter(({ label }) => label !== "Declared") },
    chilly &&
      reasons(
        card.stats.filter(({ label }) => /^(Chance|Malfunction)/.test(label)).flatMap(({ why }) => why),
      ),
    labelled("Gun", menu(guns, pick.gun ?? sheet.gun, rearm)),
    lined && place >= 0 && declarationView(lined.forms[place], change),
    el(
      "div.folds",
      {},
      fold(
        playerSummary(app, player),
        playerForm(app, player, (changed) => recast(app, players, changed)),
      ),
      fold(
        "Side, wounds and cartridges",
        form(SHAPE),
        button("Heal and reload", () =>
          change({ state: without(pick.state, ["hp", "max_hp", ...OF_THE_GUN]) }),
        ),
      ),
      fold("Clothing and cold", form(COLD)),
    ),
  );
}

/** @param {Ground} ground */
function temperatureView(ground) {
  const scale = "temperature_f" in ground ? "temperature_f" : "temperature_c";
  /** @param {string} wanted */
  const rescale = (wanted) => {
    const degrees = ground[scale] ?? null;
    delete ground[scale];
    ground[wanted] = degrees;
  };
  const box = numberBox(ground[scale], (degrees) => (ground[scale] = degrees), {
    whole: false,
    placeholder: "mild",
  });
  return el(
    "div.item",
    {},
    labelled("Temperature", box),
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

/** @param {Api.GameForm} game @param {Ground} ground @param {Api.LinedUp | null} lined */
function groundView(game, ground, lined) {
  return [
    el(
      "div.street",
      {},
      schemaFields(game.schema, game.schema, ground, (key, it) => (ground[key] = it), {
        distance_yards: "Distance in yards",
      }),
      temperatureView(ground),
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

/** @param {ConsoleApp} app @param {Api.GameForm} game @returns {SetupForm} */
export function showdownForm(app, game) {
  // Its fighters come from the roster, and its Keeper calls each round.
  app.choices.setups[game.name] ??= structuredClone(without(game.example, ["fighters", "after_round"]));
  const ground = app.choices.setups[game.name];
  const sheets = app.picked.flatMap((name) => app.everyone.filter((sheet) => sheet.name === name));
  const names = sheets.map(({ name }) => name);
  const question = {
    ground,
    picks: sheets.map((sheet) => ({ sheet, ...without(pickOf(app, sheet.name), ["name"]) })),
  };
  const enough = sheets.length > 1;
  const { value: lined, error } = enough
    ? lineUp.to(question, app.catalogue.guns, app.feed.online)
    : { value: null, error: null };
  const players = cast(app, names, game);
  return {
    error,
    label: enough
      ? `Arm ${names.length > 2 ? `all ${names.length}` : "the duel"}`
      : `Tap ${names.length ? "another fighter" : "two fighters"}`,
    prepare: enough ? () => lineUp.fetch(question) : null,
    body: [
      rosterView(app),
      names.length > 0 &&
        !app.seats.length &&
        note("No cup is connected, so the referee will play everyone. Add phones under Seats."),
      groundView(game, ground, lined),
      el(
        "div.cards",
        {},
        sheets.map((sheet) => fighterView(app, game, sheet, players, lined)),
      ),
      el(
        "div.columns",
        {},
        lined && !error && el("section.stack", {}, oddsView(lined.setup)),
        settingsView(app, game, ground),
      ),
    ],
  };
}

/**
 * Lays wounds, cartridges and gun damage over each fighter's next set-up.
 * @param {ConsoleApp} app
 * @param {Api.Outcome} outcome
 */
export function carryOverButton(app, outcome) {
  /** @type {Record<string, { hp: number }> | undefined} */
  const carry = outcome.data.carry;
  return (
    carry &&
    button("Keep wounds and gun damage for next time", () => {
      for (const [name, carried] of Object.entries(carry)) {
        const pick = pickOf(app, name);
        putNamed(app.choices.picks, { ...pick, state: { ...pick.state, ...carried } });
      }
      app.picked = Object.keys(carry).filter((name) => carry[name].hp > 0);
      app.go("setup");
    })
  );
}
