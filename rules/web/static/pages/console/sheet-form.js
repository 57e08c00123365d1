// A character's sheet, new or edited. An edit sends only the fields that were changed.

import { dialogOpener, twoTapButton } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { faultsAt, request } from "../../lib/request.js";
import { schemaFields } from "../../lib/schema-form.js";
import {
  asOptions,
  button,
  fold,
  form,
  keys,
  labelled,
  menu,
  note,
  numberBox,
  submitButton,
  textBox,
} from "../../lib/widgets.js";
import { same } from "./choices.js";

/** @import { Options } from "../../lib/widgets.js" */
/** @import { ConsoleApp } from "./app.js" */

/** @typedef {"classic" | "7th"} Edition */

/** @type {Options<Edition>} */
export const EDITIONS = [
  ["7th", "7th edition"],
  ["classic", "Classic"],
];
const SCALED = /** @type {const} */ (["dex", "siz", "con"]);
const NUMBERS = ["dex", "siz", "con", "max_hp", "luck", "sanity", "handgun", "rifle", "armour"];
const NEW_SHEET = { name: "", dex: 12, siz: 13, con: null, max_hp: 12, handgun: 20, rifle: 25 };

/** @param {string[]} names */
const titled = (names) => Object.fromEntries(names.map((name) => [name, null]));

/** @param {Api.Character | undefined} character @returns {Edition} */
const editionOf = (character) => (character && !character.source.includes("7th") ? "classic" : "7th");

/** What the Keeper has typed over one sheet. */
class SheetDraft {
  /** @type {Partial<Api.Sheet>} DEX, SIZ and CON are as typed, in `edition`. */
  typed = {};
  /** @type {Map<string, number | null>} An emptied box removes its skill. */
  skills = new Map();
  newSkill = "";

  /** @param {Pick<Api.Sheet, keyof typeof NEW_SHEET | "gun" | "skills" | "weapons">} seen @param {Edition} edition */
  constructor(seen, edition) {
    this.seen = seen;
    this.edition = edition;
  }

  get #printed() {
    const scale = this.edition === "7th" ? 5 : 1;
    const scaled = SCALED.map((key) => [key, this.seen[key] && this.seen[key] * scale]);
    return { ...this.seen, ...Object.fromEntries(scaled) };
  }

  /** @returns {Api.Sheet} */
  get shown() {
    return { ...this.#printed, ...this.typed };
  }

  get changedFields() {
    return Object.fromEntries(
      Object.entries(this.typed).filter(([key, it]) => !same(it, this.#printed[key])),
    );
  }

  /** @param {string} key @param {unknown} value */
  set = (key, value) => Object.assign(this.typed, { [key]: value });
}

/** @param {SheetDraft} draft */
function skillsView(draft) {
  const totals = new Map([...Object.entries(draft.seen.skills), ...draft.skills]);
  const add = () => {
    const name = draft.newSkill.trim();
    if (name && !totals.has(name)) draft.skills.set(name, 1);
    draft.newSkill = "";
  };
  const box = textBox(draft.newSkill, (name) => (draft.newSkill = name), { maxlength: 60 });
  return fold(
    ["Other skills", el("small", {}, totals.size)],
    [...totals].map(([name, total]) =>
      labelled(
        name,
        numberBox(total, (it) => draft.skills.set(name, it), { min: 0, max: 300, placeholder: "remove" }),
      ),
    ),
    el("div.item", {}, labelled("New skill", box), button("Add", add)),
  );
}

/** @param {ConsoleApp} app @param {SheetDraft} draft */
function sheetFields(app, draft) {
  const { sheet_schema: schema, guns } = app.catalogue;
  const { shown } = draft;
  /** @param {string[]} names */
  const fields = (names) =>
    schemaFields(schema, schema, shown, draft.set, titled(names), [...faultsAt(), ...faultsAt("items", 0)]);
  const names = [...shown.weapons.map((it) => it.name), shown.gun, ...guns.map((it) => it.name)];
  return [
    fields(["name"]),
    keys("Edition", EDITIONS, [draft.edition], (it) => (draft.edition = it)),
    draft.edition === "7th" && note("Type DEX, SIZ and CON as they are printed. A showdown uses a fifth."),
    el("div.numbers", {}, fields(NUMBERS)),
    labelled(
      "Gun",
      menu(asOptions(names), shown.gun, (name) => draft.set("gun", name)),
    ),
    skillsView(draft),
    fields(["weapons", "side", "blurb"]),
  ];
}

/** @param {ConsoleApp} app @param {SheetDraft} draft @param {Api.Character | undefined} old */
async function store(app, draft, old) {
  const { edition, shown, changedFields: fields } = draft;
  if (old) {
    const skills = Object.fromEntries(draft.skills);
    await request("POST keeper/roster/edit", {
      body: { character: old.id, revision: old.revision, fields, skills, edition },
    });
    if ("gun" in fields) app.remember(old.id, { gun: null });
    return;
  }
  const skills = Object.fromEntries(
    [...draft.skills].flatMap(([name, it]) => (it === null ? [] : [[name, it]])),
  );
  const source = `Typed in, ${edition === "7th" ? "7th edition" : "classic scale"}`;
  const sheet = { ...shown, hp: shown.max_hp ?? NEW_SHEET.max_hp, skills, source };
  await request("POST keeper/roster", { body: { items: [sheet], edition } });
}

/** @param {ConsoleApp} app @param {Api.Character} [old] */
export async function editSheet(app, old) {
  const open = dialogOpener();
  const sayings = new Map(Object.entries(await request("GET /sound/say-as")));
  let say = sayings.get(old?.name ?? "") ?? "";
  const { guns, roster } = app.catalogue;
  const blank = { ...NEW_SHEET, gun: guns[0].name, skills: {}, weapons: [] };
  const draft = new SheetDraft(old ?? blank, editionOf(old ?? roster.at(-1)));
  const save = async () => {
    await store(app, draft, old);
    const name = draft.shown.name.trim();
    if (say !== (sayings.get(name) ?? "")) await request("POST /sound/say-as", { body: { name, say } });
  };
  const remove = () =>
    twoTapButton("Remove from the roster", () =>
      app.change("POST keeper/roster/remove", { body: { character: old?.id ?? "" } }),
    );
  open(old ? `${old.name}'s sheet` : "A new fighter", () => [
    form(
      () => app.changeBy(save),
      sheetFields(app, draft),
      labelled(
        "Say it as",
        textBox(say, (words) => (say = words), { maxlength: 80 }),
        "For the announcer.",
      ),
      submitButton(old ? "Save" : "Add to the roster"),
    ),
    Boolean(old?.revision) && remove(),
  ]);
}
