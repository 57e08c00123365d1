// Types, confirms or corrects a throw with big buttons.

import { die } from "../die.js";
import { el } from "../render.js";
import { button, form, keys, labelled, note, numberBox, submitButton } from "../widgets.js";
import { spoken } from "./answers.js";

/** @import { Setter } from "../widgets.js" */

const MOST_KEYS = 30;

/** @typedef {{ values?: (number | null)[], place?: number }} PadDraft What has been entered so far. */

/** @param {Api.Die} die @returns {[number, string][]} */
function faces({ sides, role }) {
  const counted = Array.from({ length: sides }, (_, n) => n);
  if (role === "tens") return counted.map((n) => [n * 10, `${n}0`]);
  if (role === "units") return counted.map((n) => [n, String(n)]);
  return counted.map((n) => [n + 1, sides === 10 && n === 9 ? "0=10" : String(n + 1)]);
}

/** @param {Api.Die[]} dice @param {number} place */
function dieName(dice, place) {
  const { sides, role } = dice[place];
  if (role !== "plain") return `The ${role} die`;
  const plain = dice.filter((one) => one.role === "plain");
  return plain.length > 1 ? `Die ${plain.indexOf(dice[place]) + 1} (d${sides})` : `The d${sides}`;
}

/**
 * `given` are values to start from, `doubted` the places that want a look, and `fixed` those that this user
 * may not change.
 * @param {Api.Die[]} dice
 * @param {PadDraft} draft
 * @param {Setter<number[]>} submit
 * @param {{ given?: number[], doubted?: number[], fixed?: number[], verb?: string }} [options]
 */
export function dicePad(dice, draft, submit, { given = [], doubted = [], fixed = [], verb = "Enter" } = {}) {
  draft.values ??= dice.map((_, place) => given[place] ?? null);
  draft.place ??= doubted[0] ?? 0;
  const { values, place } = draft;
  const { sides } = dice[place];
  const name = dieName(dice, place);
  const oneTap = dice.length === 1 && sides <= MOST_KEYS;
  const entered = values.filter((value) => value !== null);
  const whole = entered.length === dice.length;
  // Handlers read the draft afresh, since two quick keys can both come before the next drawing.
  const current = () => draft.place ?? 0;
  const enter = () => !values.includes(null) && submit(values.filter((value) => value !== null));
  /** @param {number} value */
  const pick = (value) => {
    const picked = current();
    values[picked] = value;
    if (oneTap) return submit([value]);
    draft.place = values.includes(null)
      ? values.indexOf(null)
      : (doubted.find((later) => later > picked) ?? picked);
  };
  /** @param {Api.Die} one @param {number} at */
  const slot = (one, at) =>
    button(
      [die(one, values[at]), doubted.includes(at) && el("small", {}, "unsure")],
      () => (draft.place = at),
      {
        "aria-pressed": at === place,
        disabled: fixed.includes(at),
      },
    );
  const pad = form(
    enter,
    dice.length > 1 && el("div.slots", { role: "group", "aria-label": "The dice" }, dice.map(slot)),
    sides <= MOST_KEYS
      ? [dice.length > 1 && note(`${name} shows`), keys(name, faces(dice[place]), [values[place]], pick)]
      : labelled(
          name,
          numberBox(values[place], (value) => (values[place] = value), { min: 1, max: sides }),
        ),
    (!oneTap || doubted.length > 0) &&
      submitButton(whole ? `${verb} ${spoken(dice, entered)}` : verb, { disabled: !whole }),
  );
  // After a click or a typed digit the pad itself takes the focus, so that Enter sends what is shown. Left on
  // a key, the focus would make Enter press that key again for the next die.
  return el(
    "div.pad",
    {
      "data-continuous": true,
      tabindex: -1,
      onClick: ({ detail, target, currentTarget }) =>
        detail > 0 && !(target instanceof HTMLInputElement) && currentTarget.focus({ preventScroll: true }),
      onKeyDown({ key, repeat, target, currentTarget }) {
        if (key === "Enter" && target === currentTarget) return oneTap && !doubted.length ? null : enter();
        const next = dice[current()];
        const face = next.sides <= 10 && faces(next).find(([, label]) => label[0] === key);
        if (!face || repeat) return;
        currentTarget.focus({ preventScroll: true });
        pick(face[0]);
      },
    },
    pad,
  );
}

// A digit that is typed anywhere else goes to the first pad, so that nobody has to click on one.
addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey, altKey, target }) => {
  if (!/^\d$/.test(key) || repeat || ctrlKey || metaKey || altKey) return;
  if (target instanceof Element && target.closest(".pad, input, select, textarea")) return;
  const pads = (document.querySelector("dialog[open]") ?? document).querySelectorAll(".pad");
  const first = [...pads].find((pad) => !pad.closest("details:not([open])"));
  if (first?.querySelector("[data-settling]")) return; // It was meant for the pad that has just gone.
  first?.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
});
