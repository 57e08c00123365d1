// The console's tab for single rolls. A skill roll is a tap on who, and a tap on what.

import { actAndClose, openDialog } from "../../lib/dialog.js";
import { el, scrollToTop } from "../../lib/render.js";
import { LatestAnswer, request } from "../../lib/request.js";
import {
  asOptions,
  button,
  fold,
  form,
  keys,
  labelled,
  labelledKeys,
  note,
  submitButton,
  textBox,
  tick,
  warning,
} from "../../lib/widgets.js";
import { capital } from "../../lib/words.js";
import { same } from "../../pages/console/choices.js";
import { Search } from "../../pages/console/fighter-list.js";
import { heldRollsView } from "./console-list.js";
import { openGround, rollerButton } from "./console-settings.js";
import { expressionView, extraDice, extraDiceView, skillsView } from "./picker.js";

/** @import { ConsoleApp, Tab } from "../../pages/console/app.js" */
/** @import { Options } from "../../lib/widgets.js" */

/** @type {Options<"regular" | "hard" | "extreme">} */
const DIFFICULTIES = [
  ["regular", "Regular"],
  ["hard", "Hard"],
  ["extreme", "Extreme"],
];
const LOSSES = [
  "0/1",
  "0/1d3",
  "0/1d4",
  "0/1d6",
  "1/1d4+1",
  "1/1d6",
  "1/1d8",
  "1/1d10",
  "1d3/1d10",
  "1d10/1d100",
];
const PLAIN = { extra: 0, difficulty: DIFFICULTIES[0][0], duress: false };

/** @type {{ character?: string, everyone?: boolean }} With neither, the Keeper rolls. */
let who = {};
const draft = { ...PLAIN, dice: "", loss: "", hidden: false };
const search = new Search();
let edits = 0;
const menus = new LatestAnswer((/** @type {typeof who} */ params) => request("GET keeper/rolls", { params }));

/** @param {Partial<Sent.KeepersRoll>} what */
const start = (what) =>
  actAndClose(async () => {
    const { difficulty, duress, hidden } = draft;
    await request("POST keeper/rolls", {
      body: { ...who, ...extraDice(draft), difficulty, duress, hidden, ...what },
    });
    Object.assign(draft, PLAIN);
    scrollToTop();
  });

function askForLoss() {
  /** @param {string} loss */
  const roll = (loss) => start({ skill: "Sanity", sanity_loss: loss });
  const box = () =>
    textBox(draft.loss, (loss) => (draft.loss = loss), { placeholder: "1/1d6", required: true });
  openDialog("Sanity lost on a success / a failure", () => [
    keys("The loss", asOptions(LOSSES), [], roll),
    form(() => roll(draft.loss), labelled("Another", box()), submitButton("Roll")),
  ]);
}

/** The party comes first. @param {ConsoleApp} app @param {string[]} party */
function whoView(app, party) {
  /** @param {string} label @param {typeof who} chosen */
  const key = (label, chosen) =>
    button(label, () => (who = chosen), {
      key: JSON.stringify(chosen),
      "aria-pressed": same(chosen, who),
    });
  const members = app.everyone.filter(({ id }) => party.includes(id));
  const others = app.everyone.filter(({ id }) => !party.includes(id));
  /** @param {Api.Character[]} some */
  const keysOf = (some) => some.map(({ id, name }) => key(name, { character: id }));
  const rest = search.view(others, (some) => el("div.keys", {}, keysOf(some)));
  return el(
    "div.stack.tight.rollers",
    { role: "group", "aria-label": "Who rolls" },
    el(
      "div.keys",
      {},
      party.length > 1 && key("Everyone", { everyone: true }),
      keysOf(members),
      key("The Keeper", {}),
    ),
    party.length ? others.length > 0 && fold("Others", rest) : rest,
  );
}

/** @param {ConsoleApp} app @param {Api.RollMenu} menu */
function whatView(app, { ground, keeper, rollers, skills, deeds }) {
  const cold = ground.temperature_c !== null;
  // A choice that is not on the screen could not be taken back, and would have each roll refused.
  if (ground.edition !== "7th") draft.extra = PLAIN.extra;
  if (ground.edition !== "7th" || !skills.length) draft.difficulty = PLAIN.difficulty;
  const throwers = draft.hidden || !rollers.length ? [keeper] : rollers;
  const seats = throwers.map((roller) => rollerButton(app, roller, cold, () => edits++));
  return [
    throwers.length > 1 ? fold("Seats and dice", seats) : seats,
    tick("Hidden: the Keeper throws, and nobody else is told", draft.hidden, (on) => (draft.hidden = on)),
    expressionView(draft, () => start({ dice: draft.dice })),
    ground.edition === "7th" && [
      extraDiceView(draft),
      skills.length > 0 &&
        keys("Difficulty", DIFFICULTIES, [draft.difficulty], (it) => (draft.difficulty = it)),
    ],
    cold && skills.length > 0 && tick("Under duress", draft.duress, (on) => (draft.duress = on)),
    deeds.length > 0 &&
      labelledKeys(
        "In the cold",
        deeds.map(([deed, words]) => [deed, capital(words)]),
        [],
        (deed) => start({ deed }),
      ),
    skills.length
      ? skillsView(skills, (skill) => (skill === "Sanity" ? askForLoss() : start({ skill })))
      : note("Tap a character for their skills."),
  ];
}

/** @param {ConsoleApp} app @returns {Tab} */
export function rollsTab(app) {
  if (who.character && !app.character(who.character)) who = {};
  const { value: menu, error, current } = menus.to(who, edits, app.catalogue.stamp, app.feed.online);
  const settings = () => menu && openGround(menu.ground, () => edits++);
  return {
    body: [
      el("header.top", {}, el("h1", {}, "Rolls"), button("Edition and weather", settings)),
      el(
        "div.columns",
        {},
        heldRollsView(app, "now"),
        el(
          "div.stack",
          {},
          warning(error),
          menu && whoView(app, menu.party),
          menu && current && whatView(app, menu),
          heldRollsView(app, "earlier"),
        ),
      ),
    ],
    actions: null,
  };
}
