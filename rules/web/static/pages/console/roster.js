// The Keeper's characters as they stand, and their guns.

import { el } from "../../lib/render.js";
import { act, TABLE } from "../../lib/request.js";
import { button, fold, note, primary, row } from "../../lib/widgets.js";
import { openCharacter } from "./character.js";
import { Search, sheetLine } from "./fighter-list.js";
import { gunList } from "./guns.js";
import { openImport } from "./importing.js";
import { editSheet } from "./sheet-form.js";

/** @import { ConsoleApp, Tab } from "./app.js" */

const search = new Search();

/** @param {ConsoleApp} app @returns {Tab} */
export function rosterTab(app) {
  const { roster, ready_made: readyMade } = app.catalogue;
  /** @param {Api.Character} it */
  const line = (it) => button(sheetLine(it), () => openCharacter(app, it), { class: "line", key: it.id });
  /** @param {Api.Character[]} some */
  const list = (some) => el("div.list", {}, some.map(line));
  /** @param {string} kind */
  const download = (kind) =>
    el(
      "a.button",
      { href: `${TABLE}keeper/roster.${kind.toLowerCase()}`, download: "" },
      `Export as ${kind}`,
    );
  return {
    body: [
      el("header.top", {}, el("h1", {}, "Roster")),
      roster.length
        ? search.view(roster, list)
        : note("Nobody of your own yet. Import a character, make one, or change a ready-made fighter."),
      readyMade.length > 0 && [el("h2", {}, "Ready-made"), list(readyMade)],
      fold("Guns", gunList(app)),
      roster.length > 0 && row(download("CSV"), download("JSON")),
    ],
    actions: [
      button("New fighter", () => act(() => editSheet(app))),
      primary("Import", () => openImport(app)),
    ],
  };
}
