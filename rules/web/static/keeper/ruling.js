// The Keeper's ruling on a draw: who slammed, and who was first.

import { form, labelled, labelledKeys, menu, submitButton } from "../controls/widgets.js";

export function rulingForm(race, draft, submit, given) {
  const names = race.throws.map(({ who }) => who);
  const before = (name) => {
    if (given.false_starts.includes(name)) return "early";
    return given.slammed.includes(name) ? "slammed" : "held";
  };
  const did = (draft.did ??= names.map(before));
  const who = (deed) => names.filter((_, place) => did[place] === deed);
  const slammed = who("slammed");
  const wanted = "first" in draft ? draft.first : given.first;
  const first = slammed.length === 1 ? slammed[0] : (slammed.find((name) => name === wanted) ?? null);
  const deeds = [
    ["slammed", "Slammed"],
    ["held", "Held his cup"],
    ...(race.bell ? [["early", "False start"]] : []),
  ];
  const order = slammed.toSorted((a, b) => (b === first) - (a === first));
  return form(
    () => submit({ first, slammed: order, false_starts: who("early") }),
    names.map((name, place) => labelledKeys(name, deeds, [did[place]], (deed) => (did[place] = deed))),
    slammed.length > 1 &&
      labelled(
        "First to draw",
        menu(
          [[null, "A dead heat"], ...slammed.map((name) => [name, name])],
          first,
          (name) => (draft.first = name),
        ),
      ),
    submitButton("Rule so"),
  );
}
