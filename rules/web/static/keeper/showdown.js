// Setting up a showdown from the roster: tap the fighters, and last time's choices do the rest.

import { el, face } from "../controls/view.js";
import { button, capital, fold, keys, labelled, menu, note, numberBox } from "../controls/widgets.js";
import { cardView, reasons } from "./cards.js";
import { Derived, ask, putNamed } from "./desk.js";
import { oddsView } from "./odds.js";
import { cast, playerForm, playerSummary, recast } from "./players.js";
import { fields } from "./schema-form.js";
import { searchable } from "./sheets.js";

const lineUp = new Derived((draft) => ask("POST", "line-up", draft));

const FIGHTER = { $ref: "#/$defs/Fighter" };
const SHAPE = { side: "Side", hp: "Hit points", loaded: "Cartridges loaded", condition: "His gun is" };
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
const AFTER_ROUND = [
  ["ask", "Ask me"],
  ["auto", "Fight on"],
  ["stop", "Stop"],
];

export const pickOf = (desk, name) =>
  desk.choices.picks.find((pick) => pick.name === name) ?? {
    name,
    gun: null,
    plan: null,
    targets: [],
    state: {},
  };

export const without = (state, names) =>
  Object.fromEntries(Object.entries(state).filter(([name]) => !names.includes(name)));

function pickers(desk, sheets) {
  const picker = ({ name }) => {
    const place = desk.picked.indexOf(name);
    const toggle = () => (desk.picked = place < 0 ? [...desk.picked, name] : desk.picked.toSpliced(place, 1));
    return button([face(name), el("span", {}, name)], toggle, {
      "aria-pressed": String(place >= 0),
      "data-key": name,
    });
  };
  return el("div.pickers", { role: "group", "aria-label": "Fighters" }, sheets.map(picker));
}

function rosterView(desk) {
  const { roster, ready_made: readyMade } = desk.kit;
  const last = desk.choices.last.filter((name) => desk.everyone.some((sheet) => sheet.name === name));
  const own = () => searchable(roster, (some) => pickers(desk, some), [...desk.picked, ...last]);
  return [
    roster.length > 1
      ? [own(), fold("Ready-made fighters", pickers(desk, readyMade))]
      : pickers(desk, desk.everyone),
    !desk.picked.length &&
      last.length > 2 &&
      button(`The same ${last.length} as last time`, () => (desk.picked = last)),
  ];
}

function declarationView(form, change) {
  const { plan, plans, targets, enemies } = form;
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

function fighterView(desk, game, sheet, players, lined) {
  const { name } = sheet;
  const [pick, player] = [pickOf(desk, name), players.find((it) => it.name === name)];
  const change = (part) => putNamed(desk.choices.picks, { ...pick, ...part });
  const place = lined?.players.indexOf(name) ?? -1;
  const card = lined?.scene.cards[place] ?? { name, subtitle: sheet.blurb, stats: [] };
  const standing = { ...sheet, ...lined?.setup.fighters[place], ...pick.state };
  const form = (only) =>
    fields(
      game.schema,
      FIGHTER,
      standing,
      (key, it) => change({ state: { ...pick.state, [key]: it } }),
      only,
    );
  const guns = desk.kit.guns.map((gun) => [gun.name, gun.name]);
  const rearm = (gun) => change({ gun, state: without(pick.state, OF_THE_GUN) });
  const chilly = standing.bundled || lined?.scene.stats.length > 1;
  return cardView(
    desk,
    { ...card, state: "", stats: card.stats.filter(({ label }) => label !== "Declared") },
    chilly &&
      reasons(
        card.stats.filter(({ label }) => /^(Chance|Malfunction)/.test(label)).flatMap(({ why }) => why),
      ),
    labelled("Gun", menu(guns, pick.gun ?? sheet.gun, rearm)),
    place >= 0 && declarationView(lined.forms[place], change),
    el(
      "div.folds",
      {},
      fold(
        playerSummary(desk, player),
        playerForm(desk, player, (changed) => recast(desk, players, changed)),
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

function temperatureView(ground) {
  const scale = "temperature_f" in ground ? "temperature_f" : "temperature_c";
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

function streetView(game, ground, lined) {
  return [
    el(
      "div.street",
      {},
      fields(game.schema, game.schema, ground, (key, it) => (ground[key] = it), {
        distance_yards: "Distance in yards",
      }),
      temperatureView(ground),
    ),
    lined?.scene.stats.flatMap(({ why }) => why).map((remark) => note(remark)),
  ];
}

function settingsView(desk, game, ground) {
  const { schema } = game;
  const set = (key, value) => (ground[key] = value);
  const seconds = numberBox(desk.choices.window_s, (it) => (desk.choices.window_s = it), {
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
      fields(schema, schema, ground, set, { max_rounds: "Rounds before a tiebreak" }),
    labelled("Seconds to outdraw", seconds),
    fields(schema, schema.properties.settings, settings, (key, it) =>
      set("settings", { ...settings, [key]: it }),
    ),
  );
}

export function showdownForm(desk, game, ground) {
  const sheets = desk.picked.flatMap((name) => desk.everyone.filter((sheet) => sheet.name === name));
  const names = sheets.map(({ name }) => name);
  const question = {
    ground,
    picks: sheets.map((sheet) => ({ sheet, ...without(pickOf(desk, sheet.name), ["name"]) })),
  };
  const enough = sheets.length > 1;
  const { value: lined, error } = enough ? lineUp.of(question, desk.kit.guns, desk.feed.online) : {};
  const players = cast(desk, names, game);
  return {
    error,
    label: enough
      ? `Arm ${names.length > 2 ? `all ${names.length}` : "the duel"}`
      : `Tap ${names.length ? "another fighter" : "two fighters"}`,
    prepare: enough && (() => lineUp.fetch(question)),
    body: [
      rosterView(desk),
      names.length > 0 &&
        !desk.seats.length &&
        note("No cup is connected, so the referee will play everyone. Add phones under Seats."),
      streetView(game, ground, lined),
      el(
        "div.cards",
        {},
        sheets.map((sheet) => fighterView(desk, game, sheet, players, lined)),
      ),
      el(
        "div.columns",
        {},
        lined && !error && el("section.stack", {}, oddsView(lined.setup)),
        settingsView(desk, game, ground),
      ),
    ],
  };
}
