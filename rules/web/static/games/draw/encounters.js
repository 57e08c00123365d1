// Fighters and their ground, saved before the evening and brought in with one tap.

import { openDialog, twoTapButton } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { button, form, labelled, note, submitButton, textBox } from "../../lib/widgets.js";
import { counted } from "../../lib/words.js";

/** @import { ConsoleApp } from "../../pages/console/app.js" */
/** @import { Picks } from "./picks.js" */

/** @param {ConsoleApp} app @param {Picks} picks @param {string} game */
export function encountersView(app, picks, game) {
  /** @param {Api.Encounter} encounter */
  const bring = (encounter) => {
    const present = encounter.picks.filter(({ character }) => app.character(character)).length;
    const gone = encounter.picks.length - present;
    const words = `${counted(present, "fighter")}${gone ? `; ${gone} gone from the roster` : ""}`;
    const load = () => {
      picks.bringIn(encounter);
      app.choices.setups[game] = structuredClone(encounter.ground);
    };
    return button(el("span", {}, encounter.name, el("small", {}, words)), load, {
      class: "line",
      key: encounter.name,
    });
  };
  const { encounters } = app.catalogue;
  return (
    encounters.length > 0 &&
    el("div.pickers", { role: "group", "aria-label": "Encounters" }, encounters.map(bring))
  );
}

/** @param {ConsoleApp} app @param {Picks} picks @param {Api.Encounter["ground"]} ground */
export function saveEncounter(app, picks, ground) {
  let name = picks.encounter ?? "";
  const namesake = () =>
    app.catalogue.encounters.find((it) => it.name.toLowerCase() === name.trim().toLowerCase())?.name ?? null;
  const remove = () =>
    twoTapButton("Remove this encounter", () =>
      app.change("POST keeper/encounters", { body: { was: namesake() } }),
    );
  openDialog("Save as an encounter", () => [
    form(
      () => {
        const encounter = { name, picks: picks.all, ground };
        return app.change("POST keeper/encounters", { body: { encounter, was: namesake() } });
      },
      note(
        "It keeps these fighters with their guns, sides and ranges, and the distance, weather and settings.",
      ),
      labelled(
        "Name",
        textBox(name, (it) => (name = it), { maxlength: 40, required: true }),
      ),
      submitButton(namesake() ? `Replace ${namesake()}` : "Save"),
    ),
    namesake() && remove(),
  ]);
}
