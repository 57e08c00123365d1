// One fighter in a showdown's set-up: a line, which opens into all that can be chosen for them.

import { portrait } from "../../lib/portrait.js";
import { el } from "../../lib/render.js";
import { faultsWithin } from "../../lib/request.js";
import { schemaFields } from "../../lib/schema-form.js";
import { asOptions, button, fold, labelled, menu } from "../../lib/widgets.js";
import { reasons, statsView } from "../../pages/console/cards.js";
import { openCharacter } from "../../pages/console/character.js";
import { healthView } from "../../pages/console/fighter-list.js";
import { changePlayer, playerForm, playerSummary } from "../../pages/console/players.js";
import { sideOf } from "./picks.js";

/** @import { Fault } from "../../lib/request.js" */
/** @import { Setter } from "../../lib/widgets.js" */
/** @import { ConsoleApp } from "../../pages/console/app.js" */
/** @import { Picks } from "./picks.js" */

/**
 * @typedef {object} Showdown The set-up as it stands.
 * @property {Api.GameForm} game
 * @property {Picks} picks
 * @property {Api.Player[]} players
 * @property {Api.LinedUp | null} lined
 * @property {Fault[]} faults
 */

const FIGHTER = { $ref: "#/$defs/Fighter" };
const MOST_OPEN = 2; // More fighters than this start as a line each.
const MOST_COPIES = 20;
const POSITION = { distance_yards: null, modifier: null, modifier_reason: null, armour: null };
const COLD = {
  bundled: "In heavy clothing",
  clothing_waived: null,
  winter_oil: null,
  cut_guard: null,
};
// A character's own gun is warmed or dried on the roster, where it stays so.
const COLD_COPY = { ...COLD, warmed: null, damp: null };

/** @type {WeakMap<Api.Pick, boolean>} Whether the Keeper has opened or closed each. */
const opened = new WeakMap();

/** @param {Api.DeclarationForm} form @param {Setter<Partial<Api.Pick>>} change */
function declarationView({ plan, plans, targets, enemies }, change) {
  /** @param {string} name @param {number} shot */
  const target = (name, shot) =>
    labelled(
      targets.length > 1 ? `Shot ${shot + 1} at` : "At",
      menu(asOptions(enemies), name, (enemy) => change({ targets: targets.with(shot, enemy) })),
    );
  return [
    labelled(
      "Declares",
      menu(plans, plan, (name) => change({ plan: name })),
    ),
    enemies.length > 1 && targets.map(target),
  ];
}

/** @param {Picks} picks @param {Api.Pick} pick @param {Api.Character} character */
function copyButtons(picks, pick, { id, name }) {
  const all = picks.of(id);
  const [label, fewer] = [`Another ${name}`, `One ${name} fewer`];
  if (pick === all[0]) {
    const disabled = all.length >= MOST_COPIES;
    return button(["+", el("small", {}, "copy")], () => picks.setCount(id, all.length + 1), {
      "aria-label": label,
      title: label,
      disabled,
    });
  }
  return (
    pick === all[1] &&
    button(["−", el("small", {}, "copy")], () => picks.setCount(id, all.length - 1), { "aria-label": fewer })
  );
}

/**
 * @param {ConsoleApp} app
 * @param {Showdown} showdown
 * @param {Api.Pick} pick
 * @param {Api.Character} character
 * @param {number} place In the last answer from the table, or -1.
 */
function choicesView(app, { game, picks, players, lined, faults }, pick, character, place) {
  const player = players[picks.all.indexOf(pick)];
  /** @param {Partial<Api.Pick>} part */
  const change = (part) => picks.change(pick, part);
  const standing = { ...character, ...lined?.setup.fighters[place], ...pick.state };
  /** @param {Record<string, string | null>} only */
  const fields = (only) =>
    schemaFields(
      game.schema,
      FIGHTER,
      standing,
      (key, it) => change({ state: { ...pick.state, [key]: it } }),
      only,
      faults,
    );
  const stats = lined?.scene.cards[place]?.stats.filter(({ label }) => label !== "Declared") ?? [];
  const chilly = standing.bundled || lined?.scene.stats.some(({ label }) => label === "Temperature");
  const sides = picks.all.flatMap((it) => sideOf(it) ?? app.character(it.character)?.side ?? []);
  sides.push("Posse", "Gang");
  const guns = [character.gun, ...[...character.weapons, ...app.catalogue.guns].map((it) => it.name)];
  return el(
    "div.stack",
    {},
    statsView(stats, player.name),
    chilly &&
      reasons(stats.filter(({ label }) => /^(Chance|Malfunction)/.test(label)).flatMap(({ why }) => why)),
    labelled(
      "Gun",
      menu(asOptions(guns), pick.gun ?? character.gun, (gun) =>
        change({ gun: gun === character.gun ? null : gun }),
      ),
    ),
    lined && place >= 0 && declarationView(lined.forms[place], change),
    el(
      "div.folds",
      {},
      fold(
        playerSummary(app, player),
        playerForm(app, player, (changed) => changePlayer(app, game, players, changed)),
      ),
      fold(
        "Side, range, modifier and armour",
        labelled(
          "Side",
          menu([[null, "Against everyone"], ...asOptions(sides)], standing.side, (side) =>
            change({ state: { ...pick.state, side } }),
          ),
        ),
        fields(POSITION),
      ),
      fold("Clothing and cold", fields(pick.copy_named ? COLD_COPY : COLD)),
    ),
    !pick.copy_named && button("Wounds and cartridges", () => openCharacter(app, character)),
  );
}

/** @param {Api.LinedUp | null} lined @param {number} place */
function intention(lined, place) {
  const [form, card] = [lined?.forms[place], lined?.scene.cards[place]];
  if (!form || !card || card.out) return null;
  const chance = card.stats.find(({ label }) => label === "Chance to hit")?.value;
  const plan = form.plans.find(([name]) => name === form.plan)?.[1];
  return form.targets.length ? `${chance} · ${plan} at ${[...new Set(form.targets)].join(", ")}` : plan;
}

/** @param {ConsoleApp} app @param {Showdown} showdown @param {Api.Pick} pick */
export function fighterView(app, showdown, pick) {
  const { picks, players, lined } = showdown;
  const character = app.character(pick.character);
  if (!character) return null;
  const [name, number] = [picks.nameOf(pick), picks.all.indexOf(pick)];
  const place = lined?.players.indexOf(name) ?? -1;
  const faults = faultsWithin(showdown.faults, "fighters", number);
  const dead = !pick.copy_named && character.state === "dead";
  const open = faults.length > 0 || (opened.get(pick) ?? (dead || picks.all.length <= MOST_OPEN));
  const most = character.max_hp ?? character.hp;
  const summary = [
    portrait(name),
    el(
      "span",
      {},
      name,
      el("small", {}, intention(lined, place) ?? pick.gun ?? character.gun),
      !open && players[number].seat && el("small", {}, playerSummary(app, players[number])),
    ),
    pick.copy_named ? healthView(most, most) : healthView(character.hp, most, character.state),
  ];
  return el(
    "article.card.pick",
    { key: `${character.id} ${picks.of(character.id).indexOf(pick)}`, "aria-label": name },
    el(
      "div.item",
      { "data-continuous": true },
      button(summary, () => opened.set(pick, !open), { class: "line", "aria-expanded": open }),
      copyButtons(picks, pick, character),
    ),
    open && choicesView(app, { ...showdown, faults }, pick, character, place),
  );
}
