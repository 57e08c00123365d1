// Types, confirms or corrects a throw with big buttons.

import { die } from "../common/dice.js";
import { el, refresh } from "./view.js";
import { button, form, keys, labelled, numberBox, submitButton } from "./widgets.js";

const MOST_KEYS = 30;

const isPercentile = (dice) => dice.map((one) => one.role).join() === "tens,units";

/** A throw as it is spoken. 00 with 0 is 100. */
export const spoken = (dice, values) =>
  isPercentile(dice) ? String(values[0] + values[1] || 100) : values.join(", ");

function faces({ sides, role }) {
  const counted = Array.from({ length: sides }, (_, n) => n);
  if (role === "tens") return counted.map((n) => [n * 10, `${n}0`]);
  if (role === "units") return counted.map((n) => [n, String(n)]);
  return counted.map((n) => [n + 1, sides === 10 && n === 9 ? "0=10" : String(n + 1)]);
}

function dieName(dice, place) {
  const { sides, role } = dice[place];
  if (role !== "plain") return `The ${role} die`;
  const plain = dice.filter((one) => one.role === "plain");
  return plain.length > 1 ? `Die ${plain.indexOf(dice[place]) + 1} (d${sides})` : `The d${sides}`;
}

/**
 * `draft` keeps the work between drawings. `given` are values to start from, `doubted` the places that want
 * a look, and `fixed` those that this user may not change.
 */
export function dicePad(dice, draft, submit, { given = [], doubted = [], fixed = [], verb = "Enter" } = {}) {
  const values = (draft.values ??= dice.map((_, place) => given[place] ?? null));
  const place = (draft.place ??= doubted[0] ?? 0);
  const name = dieName(dice, place);
  const oneTap = dice.length === 1 && dice[0].sides <= MOST_KEYS;
  const pick = (value) => {
    values[place] = value;
    if (oneTap) return submit(values);
    const next = values.includes(null) ? values.indexOf(null) : doubted.find((later) => later > place);
    draft.place = next ?? place;
  };
  const slot = (one, at) =>
    button(
      [die(one, values[at]), doubted.includes(at) && el("small", {}, "unsure")],
      () => (draft.place = at),
      {
        "aria-pressed": String(at === place),
        disabled: fixed.includes(at),
      },
    );
  const onkeydown = ({ key, repeat }) => {
    const face = dice[place].sides <= 10 && faces(dice[place]).find(([, label]) => label[0] === key);
    if (!face || repeat) return;
    pick(face[0]);
    refresh();
  };
  const whole = !values.includes(null);
  const pad = form(
    () => submit(values),
    dice.length > 1 && el("div.slots", { role: "group", "aria-label": "The dice" }, dice.map(slot)),
    dice[place].sides <= MOST_KEYS
      ? [
          dice.length > 1 && el("p.note", {}, `${name} shows`),
          keys(name, faces(dice[place]), [values[place]], pick),
        ]
      : labelled(
          name,
          numberBox(values[place], (value) => (values[place] = value), { min: 1, max: dice[place].sides }),
        ),
    (!oneTap || doubted.length > 0) &&
      submitButton(whole ? `${verb} ${spoken(dice, values)}` : verb, { disabled: !whole }),
  );
  return el("div.pad", { onkeydown }, pad);
}
