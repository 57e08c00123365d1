// A fighter's sheet in a list, and what the console remembers beside it.

import { el, face } from "../controls/view.js";

export function sheetLine({ name, dex, siz, hp, handgun, rifle, gun }) {
  const numbers = `DEX ${dex} · SIZ ${siz} · ${hp} hit points`;
  const skills = `Handgun ${handgun} · Rifle ${rifle} · ${gun}`;
  return [face(name), el("span", {}, name, el("small", {}, numbers), el("small", {}, skills))];
}

/** A changed sheet must not be hidden by the gun and the wounds that were remembered for the old one. */
export function forgetPick(desk, name) {
  desk.choices.picks = desk.choices.picks.filter((pick) => pick.name !== name);
}
