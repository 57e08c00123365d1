// The Keeper's ruling on a draw: who slammed, and who was first.

import { asOptions, form, labelled, labelledKeys, menu, submitButton } from "../../lib/widgets.js";

/** @import { RaceResult } from "../../lib/asks/answers.js" */
/** @import { Options, Setter } from "../../lib/widgets.js" */

/** @typedef {"slammed" | "held" | "early"} Deed */
/** @typedef {{ did?: Deed[], first?: string | null }} RulingDraft */

/**
 * @param {Api.Race} race
 * @param {RulingDraft} draft
 * @param {Setter<RaceResult>} submit
 * @param {RaceResult} given
 */
export function rulingForm(race, draft, submit, given) {
  const names = race.throws.flatMap(({ who }) => who ?? []);
  /** @param {string} name @returns {Deed} */
  const before = (name) => {
    if (given.false_starts.includes(name)) return "early";
    return given.slammed.includes(name) ? "slammed" : "held";
  };
  draft.did ??= names.map(before);
  const { did } = draft;
  /** @param {Deed} deed */
  const who = (deed) => names.filter((_, place) => did[place] === deed);
  const slammed = who("slammed");
  const wanted = "first" in draft ? draft.first : given.first;
  const first = slammed.length === 1 ? slammed[0] : (slammed.find((name) => name === wanted) ?? null);
  /** @type {Options<Deed>} */
  const deeds = [
    ["slammed", "Slammed"],
    ["held", "Held their cup"],
  ];
  if (race.bell) deeds.push(["early", "False start"]);
  const order = slammed.toSorted((a, b) => Number(b === first) - Number(a === first));
  return form(
    () => submit({ first, slammed: order, false_starts: who("early") }),
    names.map((name, place) => labelledKeys(name, deeds, [did[place]], (deed) => (did[place] = deed))),
    slammed.length > 1 &&
      labelled(
        "First to draw",
        menu([[null, "A dead heat"], ...asOptions(slammed)], first, (name) => (draft.first = name)),
      ),
    submitButton("Rule so"),
  );
}
