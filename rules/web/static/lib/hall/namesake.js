// Two people may have one name, so a visitor is asked before they are given another's place or score.

import { el } from "../render.js";
import { primary } from "../widgets.js";
import { counted } from "../words.js";

/** @param {Api.Namesake} namesake @param {(name: string) => unknown} join */
export function namesakeView({ name, wins, duels }, join) {
  const known = duels ? `has ${counted(wins, "win")} in ${counted(duels, "duel")}` : "has signed up already";
  return el(
    "div.ask.stack",
    { key: name },
    el("p", { role: "alert" }, el("b", {}, `${name} ${known}.`), " If that is not you, add an initial."),
    primary(`I am that ${name}`, () => join(name)),
  );
}
