// Importing characters. Nothing is stored until the Keeper has seen what was read and what was defaulted.

import { act, attempt } from "../controls/api.js";
import { el } from "../controls/view.js";
import { labelled, menu, note, primary } from "../controls/widgets.js";
import { reasons } from "./cards.js";
import { ask } from "./desk.js";
import { forgetPick, sheetLine } from "./sheets.js";

const EDITIONS = [
  [null, "As the file says"],
  ["classic", "Classic"],
  ["7th", "7th edition"],
];

export function importSheets(desk) {
  let [files, edition, sheets, refusals] = [[], null, [], []];
  let reading = 0;

  async function read() {
    const [mine, found, refused] = [++reading, [], []];
    for (const file of files) {
      const query = new URLSearchParams({ filename: file.name, ...(edition && { edition }) });
      await attempt(
        async () => found.push(...(await ask("POST", `import?${query}`, file))),
        (why) => refused.push(why),
      );
    }
    if (mine === reading) [sheets, refusals] = [found, refused];
  }

  const namesake = (sheet) =>
    desk.kit.roster.find(({ name }) => name.toLowerCase() === sheet.name.toLowerCase());

  async function store() {
    const replaced = sheets.flatMap((sheet) => namesake(sheet)?.name ?? []);
    await desk.change("roster", sheets, replaced);
    for (const { name } of sheets) forgetPick(desk, name);
  }

  const previewOf = (sheet) =>
    el(
      "div.stack.tight",
      {},
      el("div.line", {}, sheetLine(sheet)),
      note(sheet.source),
      namesake(sheet) && el("p.fault", {}, `This replaces the ${namesake(sheet).name} on your roster.`),
      sheet.defaulted.length > 0 && [el("b", {}, "Filled in for you"), reasons(sheet.defaulted)],
    );
  const choose = ({ target }) => act(() => read((files = [...target.files])));
  desk.open("Import", () => [
    note("A character from The Dhole's House or Foundry's CoC7 (JSON), or a whole roster (CSV)."),
    el("input", { type: "file", multiple: true, "aria-label": "Files", onchange: choose }),
    labelled(
      "Edition",
      menu(EDITIONS, edition, (it) => act(() => read((edition = it)))),
    ),
    refusals.map((why) => el("p.warning", { role: "alert" }, why)),
    sheets.map(previewOf),
    sheets.length > 0 &&
      primary(`Add ${sheets.length > 1 ? `all ${sheets.length}` : sheets[0].name}`, () => act(store)),
  ]);
}
