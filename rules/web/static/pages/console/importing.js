// Importing characters. Nothing is stored until the Keeper has seen what was read and what was defaulted.

import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { attempt, LatestAnswer, request } from "../../lib/request.js";
import { fold, form, keys, labelled, menu, note, submitButton, tick, warning } from "../../lib/widgets.js";
import { LONGEST_NAME } from "../../lib/words.js";
import { reasons } from "./cards.js";
import { sheetLine } from "./fighter-list.js";
import { EDITIONS } from "./sheet-form.js";

/** @import { Options } from "../../lib/widgets.js" */
/** @import { ConsoleApp } from "./app.js" */
/** @import { Edition } from "./sheet-form.js" */

/** @typedef {"replace" | "both" | "skip"} Settlement What to do when a name is taken. */
/**
 * @typedef {object} Arrival One fighter who was read, and what will become of them.
 * @property {Api.Sheet} sheet Under the name that they will have.
 * @property {string} read The name in the file.
 * @property {Settlement | null} settled Null if the name is free.
 * @property {boolean} twice The name came earlier in this import.
 * @property {Api.Character} [replaces]
 * @property {boolean} [dropped] A later namesake takes their place.
 */

const MOST_NOTES_OPEN = 3; // Of fighters. In a longer list, each one's notes are folded.

/** @type {Options<Settlement>} */
const SETTLEMENTS = [
  ["replace", "Replace"],
  ["both", "Keep both"],
  ["skip", "Leave out"],
];

/**
 * Unless the Keeper says otherwise, a sheet replaces its namesake on the roster, and two new ones both stay.
 * @param {Api.Sheet[]} sheets
 * @param {Api.Character[]} roster
 * @param {Map<number, Settlement>} chosen By place in the import.
 */
function settle(sheets, roster, chosen) {
  const known = new Map(roster.map((it) => [it.name.toLowerCase(), it]));
  const taken = new Set([...known.keys(), ...sheets.map(({ name }) => name.toLowerCase())]);
  /** @type {Map<string, Arrival>} */
  const earlier = new Map();
  /** @param {string} name */
  const numbered = (name) => {
    for (let number = 2; ; number++) {
      const other = `${name.slice(0, LONGEST_NAME - 4).trim()} ${number}`;
      if (!taken.has(other.toLowerCase())) return taken.add(other.toLowerCase()) && other;
    }
  };
  return sheets.map((sheet, place) => {
    const key = sheet.name.toLowerCase();
    const [first, old] = [earlier.get(key), known.get(key)];
    const settled = first || old ? (chosen.get(place) ?? (first ? "both" : "replace")) : null;
    /** @type {Arrival} */
    const arrival = { sheet, read: sheet.name, settled, twice: Boolean(first) };
    if (settled === "both") return { ...arrival, sheet: { ...sheet, name: numbered(sheet.name) } };
    if (settled === "skip") return arrival;
    if (first) first.dropped = true;
    earlier.set(key, Object.assign(arrival, { replaces: old }));
    return arrival;
  });
}

/** @param {Arrival} arrival */
function fate({ sheet, read, settled, twice, replaces }) {
  const other = twice ? `the ${read} above` : `the ${read} on your roster`;
  if (settled === "skip") return `Left out, for ${other}.`;
  if (settled === "both") return `The name ${read} is taken, so this one is ${sheet.name}.`;
  return `This replaces ${!twice && replaces?.revision === 0 ? `the ready-made ${replaces.name}` : other}.`;
}

/** @param {Arrival} arrival @param {boolean} brief @param {(it: Settlement) => unknown} choose */
function arrivalView(arrival, brief, choose) {
  const { sheet, settled, dropped } = arrival;
  const notes = reasons(sheet.defaulted);
  return el(
    "section.arrival.stack.tight",
    { "aria-label": sheet.name, "data-struck": dropped || settled === "skip" || undefined },
    el("div.line", {}, sheetLine(sheet)),
    !brief && note(sheet.source),
    settled && [el("p.fault", {}, fate(arrival)), keys("The name is taken", SETTLEMENTS, [settled], choose)],
    sheet.defaulted.length > 0 &&
      (brief ? fold("Filled in for you", notes) : [el("b", {}, "Filled in for you"), notes]),
  );
}

/** @param {ConsoleApp} app */
export function openImport(app) {
  /** @type {File[]} */
  let files = [];
  /** @type {Edition | null} */
  let edition = null;
  let [pasted, picks, afresh] = ["", 0, false];
  /** @type {Map<number, Settlement>} */
  const chosen = new Map();

  const preview = new LatestAnswer(async () => {
    /** @type {{ sheets: Api.Sheet[], refusals: string[] }} */
    const found = { sheets: [], refusals: [] };
    for (const file of [...files, ...(pasted.trim() ? [new File([pasted], "The pasted text")] : [])]) {
      const params = { filename: file.name, edition };
      await attempt(
        async () => found.sheets.push(...(await request("POST keeper/import", { params, file }))),
        (why) => found.refusals.push(why),
      );
    }
    return found;
  });

  /** @param {Arrival[]} staying */
  async function store(staying) {
    const replacing = staying.flatMap(({ replaces }) => replaces?.id ?? []);
    const items = staying.map(({ sheet }) => sheet);
    await request("POST keeper/roster", { body: { items, replacing, afresh } });
    for (const id of replacing) app.remember(id, { gun: null });
  }

  /** @param {{ currentTarget: HTMLInputElement }} event */
  const choose = ({ currentTarget }) => {
    [files, picks] = [[...(currentTarget.files ?? [])], picks + 1];
    chosen.clear();
  };
  /** @param {{ currentTarget: HTMLTextAreaElement }} event */
  const paste = ({ currentTarget }) => {
    pasted = currentTarget.value;
    chosen.clear();
  };
  openDialog("Import", () => {
    const { sheets = [], refusals = [] } = preview.to([picks, pasted, edition]).value ?? {};
    const arrivals = settle(sheets, app.everyone, chosen);
    const staying = arrivals.filter(({ settled, dropped }) => settled !== "skip" && !dropped);
    const clashes = arrivals.filter(({ settled }) => settled).length;
    return form(
      () => app.changeBy(() => store(staying)),
      el("textarea", {
        rows: 4,
        "aria-label": "Stat blocks",
        placeholder: "Paste stat blocks from a book here…",
        onInput: paste,
      }),
      note("Or choose files: from The Dhole's House, Foundry's CoC7, or a spreadsheet (CSV UTF-8)."),
      el("input", { type: "file", multiple: true, "aria-label": "Files", onChange: choose }),
      labelled(
        "Edition",
        menu([[null, "As it says"], ...EDITIONS], edition, (it) => (edition = it)),
      ),
      refusals.map(warning),
      staying.some(({ replaces }) => replaces) &&
        tick("Those who are replaced keep their wounds, Luck and Sanity", !afresh, (on) => (afresh = !on)),
      clashes > 0 && arrivals.length > MOST_NOTES_OPEN && note("Those whose names are taken come first."),
      [...arrivals.entries()]
        .sort(([, a], [, b]) => Number(!a.settled) - Number(!b.settled))
        .map(([place, it]) =>
          arrivalView(it, arrivals.length > MOST_NOTES_OPEN, (how) => chosen.set(place, how)),
        ),
      staying.length > 0 &&
        submitButton(`Add ${staying.length > 1 ? `all ${staying.length}` : staying[0].sheet.name}`, {
          disabled: !preview.current,
        }),
    );
  });
}
