// Choosing a game, setting it up and arming it.

import { act } from "../controls/api.js";
import { el } from "../controls/view.js";
import { fold, menu, primary } from "../controls/widgets.js";
import { Derived, ask, putNamed } from "./desk.js";
import { cast, playerForm, playerSummary, recast } from "./players.js";
import { fields } from "./schema-form.js";
import { showdownForm, without } from "./showdown.js";

const preview = new Derived((draft) => ask("POST", "preview", draft));

/** Any game at all, from its schema and its example. */
function genericForm(desk, game, setup) {
  const question = { game: game.name, setup };
  const { value, error } = preview.of(question, desk.feed.online);
  const players = cast(desk, value?.players ?? [], game);
  const seating = (player) =>
    fold(
      [player.name, el("small", {}, playerSummary(desk, player))],
      playerForm(desk, player, (changed) => recast(desk, players, changed)),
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
        fields(game.schema, game.schema, setup, (key, it) => (setup[key] = it)),
      ),
    ),
  };
}

async function arm(desk, game, form) {
  const { setup, players: names } = await form.prepare();
  const players = cast(desk, names, game);
  await ask("POST", "command", {
    do: "start",
    game: game.name,
    setup,
    players,
    window_s: desk.choices.window_s,
  });
  for (const player of players.filter(({ seat }) => seat)) putNamed(desk.choices.players, player);
  if (game.from_roster) [desk.choices.last, desk.picked] = [names, []];
  desk.go("duel");
}

export function setupTab(desk) {
  const { choices, kit } = desk;
  const game = kit.games.find(({ name }) => name === choices.game) ?? kit.games[0];
  // A showdown's fighters come from the roster, and its Keeper calls each round.
  const example = game.from_roster ? without(game.example, ["fighters", "after_round"]) : game.example;
  const setup = (choices.setups[game.name] ??= structuredClone(example));
  const form = (game.from_roster ? showdownForm : genericForm)(desk, game, setup);
  const games = kit.games.map(({ name, title }) => [name, title]);
  const running = desk.duel && !desk.duel.outcome;
  return {
    body: [
      el(
        "header.top",
        {},
        el("h1", {}, "Set up"),
        menu(games, game.name, (name) => (choices.game = name), { "aria-label": "Game" }),
      ),
      el("div.stack", { "data-key": game.name }, form.body),
    ],
    actions: [
      form.error && el("p.warning", { role: "alert" }, form.error),
      primary(
        [form.label, running && form.prepare && el("small", {}, "This calls off the fight in progress.")],
        () => act(() => arm(desk, game, form)),
        { disabled: !form.prepare },
      ),
    ],
  };
}
