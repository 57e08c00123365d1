// What to roll: a skill with one tap, or an expression. The Keeper and the players share it.

import { el } from "../../lib/render.js";
import { button, form, keys, labelled, submitButton, textBox } from "../../lib/widgets.js";

/** @import { Options } from "../../lib/widgets.js" */

/** @typedef {{ extra: number, dice: string }} PickerDraft `extra` counts penalty dice as negative. */

/** @type {Options<number>} */
const EXTRA_DICE = [
  [-2, "−2"],
  [-1, "−1"],
  [0, "0"],
  [1, "+1"],
  [2, "+2"],
];

/** @param {PickerDraft} draft */
export const extraDice = ({ extra }) => ({ bonus: Math.max(0, extra), penalty: Math.max(0, -extra) });

/** @param {PickerDraft} draft */
export const extraDiceView = (draft) =>
  el(
    "div.extra-dice",
    {},
    el("small", {}, "Penalty"),
    keys("Penalty or bonus dice", EXTRA_DICE, [draft.extra], (extra) => (draft.extra = extra)),
    el("small", {}, "Bonus"),
  );

/** @param {Api.SkillChance[]} skills @param {(skill: string) => unknown} pick */
export const skillsView = (skills, pick) =>
  el(
    "div.skills",
    { role: "group", "aria-label": "Skills" },
    skills.map(({ name, chance }) =>
      button([el("span", {}, name), chance !== null && el("b", {}, chance)], () => pick(name), { key: name }),
    ),
  );

/** @param {PickerDraft} draft @param {() => unknown} roll */
export const expressionView = (draft, roll) =>
  form(
    roll,
    el(
      "div.expression",
      {},
      labelled(
        "Dice",
        textBox(draft.dice, (dice) => (draft.dice = dice), {
          placeholder: "2d6+1",
          maxlength: 100,
          required: true,
          autocomplete: "off",
        }),
      ),
      submitButton("Roll"),
    ),
  );
