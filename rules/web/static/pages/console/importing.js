// Importing characters. Nothing is stored until the Keeper has seen what was read and what was defaulted.

import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { act, attempt, request } from "../../lib/request.js";
import { labelled, menu, note, primary, warning } from "../../lib/widgets.js";
import { reasons } from "./cards.js";
import { forgetPick, sheetLine } from "./fighter-list.js";

/** @import { Options } from "../../lib/widgets.js" */
/** @import { ConsoleApp } from "./app.js" */

/** @typedef {"classic" | "7th" | null} Edition */

/** @type {Options<Edition>} */
const EDITIONS = [
  [null, "As the file says"],
  ["classic", "Classic"],
  ["7th", "7th edition"],
];

/** @param {ConsoleApp} app */
export function openImport(app) {
  /** @type {File[]} */
  let files = [];
  /** @type {Edition} */
  let edition = null;
  /** @type {{ sheets: Api.Sheet[], refusals: string[] }} */
  let preview = { sheets: [], refusals: [] };
  let reading = 0;

  async function read() {
    const mine = ++reading;
    /** @type {typeof preview} */
    const found = { sheets: [], refusals: [] };
    for (const file of files) {
      const params = { filename: file.name, edition };
      await attempt(
        async () => found.sheets.push(...(await request("POST keeper/import", { params, file }))),
        (why) => found.refusals.push(why),
      );
    }
    if (mine === reading) preview = found;
  }

  /** @param {Api.Sheet} sheet */
  const namesake = (sheet) =>
    app.catalogue.roster.find(({ name }) => name.toLowerCase() === sheet.name.toLowerCase());

  async function store() {
    const { sheets } = preview;
    const replacing = sheets.flatMap((sheet) => namesake(sheet)?.name ?? []);
    await request("POST keeper/roster", { body: { items: sheets, replacing } });
    await app.reloadCatalogue();
    for (const { name } of sheets) forgetPick(app, name);
  }

  /** @param {Api.Sheet} sheet */
  const previewOf = (sheet) =>
    el(
      "div.stack.tight",
      {},
      el("div.line", {}, sheetLine(sheet)),
      note(sheet.source),
      namesake(sheet) && el("p.fault", {}, `This replaces the ${namesake(sheet)?.name} on your roster.`),
      sheet.defaulted.length > 0 && [el("b", {}, "Filled in for you"), reasons(sheet.defaulted)],
    );
  /** @param {{ currentTarget: HTMLInputElement }} event */
  const choose = ({ currentTarget }) => {
    files = [...(currentTarget.files ?? [])];
    act(read);
  };
  openDialog("Import", () => [
    note("A character from The Dhole's House or Foundry's CoC7 (JSON), or a whole roster (CSV)."),
    el("input", { type: "file", multiple: true, "aria-label": "Files", onChange: choose }),
    labelled(
      "Edition",
      menu(EDITIONS, edition, (it) => {
        edition = it;
        act(read);
      }),
    ),
    preview.refusals.map(warning),
    preview.sheets.map(previewOf),
    preview.sheets.length > 0 &&
      primary(
        `Add ${preview.sheets.length > 1 ? `all ${preview.sheets.length}` : preview.sheets[0].name}`,
        () => act(store),
      ),
  ]);
}
