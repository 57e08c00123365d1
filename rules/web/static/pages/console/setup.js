// Choosing a game, setting it up and arming it.

import { consolePartsOf } from "../../games/console-parts.js";
import { el } from "../../lib/render.js";
import { act, LatestAnswer, request } from "../../lib/request.js";
import { schemaFields } from "../../lib/schema-form.js";
import { fold, menu, primary, warning } from "../../lib/widgets.js";
import { changePlayer, playerForm, playerSummary, rememberPlayers, seatPlayers } from "./players.js";

/** @import { Child } from "../../lib/render.js" */
/** @import { Options } from "../../lib/widgets.js" */
/** @import { ConsoleApp, Tab } from "./app.js" */

/**
 * @typedef {object} SetupForm
 * @property {Child} body
 * @property {string | null} error
 * @property {string} label On the button that starts it.
 * @property {(() => Promise<Api.SetupPreview>) | null} prepare Null until the form holds enough.
 * @property {() => void} [started]
 * @property {Child} [beside] Goes beside that button.
 */

const preview = new LatestAnswer((/** @type {Sent.SetupDraft} */ body) =>
  request("POST keeper/preview", { body }),
);

/**
 * Any game at all, from its schema and its example.
 * @param {ConsoleApp} app
 * @param {Api.GameForm} game
 * @returns {SetupForm}
 */
function genericForm(app, game) {
  app.choices.setups[game.name] ??= structuredClone(game.example);
  const setup = app.choices.setups[game.name];
  const question = { game: game.name, setup };
  const { value, error, faults } = preview.to(question, app.feed.online);
  const players = seatPlayers(app, value?.players ?? [], game);
  /** @param {Api.Player} player */
  const seating = (player) =>
    fold(
      [player.name, el("small", {}, playerSummary(app, player))],
      playerForm(app, player, (changed) => changePlayer(app, game, players, changed)),
    );
  return {
    error,
    label: "Start",
    prepare: () => preview.fetch(question),
    body: el(
      "div.columns",
      {},
      el("section.stack", {}, el("h2", {}, "Players"), players.map(seating)),
      el(
        "section.stack",
        {},
        el("h2", {}, "The game"),
        schemaFields(game.schema, game.schema, setup, (key, it) => (setup[key] = it), undefined, faults),
      ),
    ),
  };
}

/** @param {ConsoleApp} app @param {Api.GameForm} game @param {Api.SetupPreview} prepared @param {() => void} [started] */
async function arm(app, game, { setup, players: names }, started) {
  const players = seatPlayers(app, names, game);
  const { window_s } = app.choices;
  await request("POST keeper/command", {
    body: { do: "start", game: game.name, setup, players, window_s, duel: app.duel?.id ?? "" },
  });
  rememberPlayers(
    app,
    game,
    players.filter(({ seat }) => seat),
  );
  started?.();
  app.go("duel");
}

/** @param {ConsoleApp} app @returns {Tab} */
export function setupTab(app) {
  const { choices, catalogue } = app;
  const game = catalogue.games.find(({ name }) => name === choices.game) ?? catalogue.games[0];
  const { body, error, label, prepare, started, beside } = (
    consolePartsOf(game.name).setupForm ?? genericForm
  )(app, game);
  /** @type {Options<string>} */
  const games = catalogue.games.map(({ name, title }) => [name, title]);
  const running = app.duel && !app.duel.outcome;
  return {
    body: [
      el(
        "header.top",
        {},
        el("h1.beside-menu", {}, "Set up"),
        menu(games, game.name, (name) => (choices.game = name), { "aria-label": "Game" }),
      ),
      el("div.stack", { key: game.name }, body),
    ],
    actions: [
      warning(error),
      beside,
      primary(
        [label, running && prepare && el("small", {}, "This calls off the fight in progress.")],
        () => prepare && act(async () => arm(app, game, await prepare(), started)),
        { disabled: !prepare },
      ),
    ],
  };
}
