// The Keeper's fighters and guns.

import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { act, request } from "../../lib/request.js";
import { blank, schemaFields } from "../../lib/schema-form.js";
import {
  button,
  fold,
  form,
  labelled,
  menu,
  note,
  primary,
  submitButton,
  textBox,
} from "../../lib/widgets.js";
import { forgetPick, searchable, sheetLine } from "./fighter-list.js";
import { openImport } from "./importing.js";

/** @import { Child } from "../../lib/render.js" */
/** @import { ConsoleApp, Tab } from "./app.js" */

const SHEET = {
  name: "Name",
  dex: "DEX",
  siz: "SIZ",
  hp: "Hit points",
  max_hp: "Most hit points",
  handgun: "Handgun",
  rifle: "Rifle",
  con: "CON",
  luck: "Luck",
  side: "Side",
};
const NEW_SHEET = { name: "", dex: 12, siz: 13, hp: 12, handgun: 20, rifle: 25 };
const GUN = {
  name: "Name",
  action: "Action",
  size: "Size",
  damage: "Damage",
  range_yards: "Base range in yards",
  shots: "Shots a round",
  holds: "Cartridges",
  malfunction: "Malfunction number",
  cold_rated: "Rated for cold",
  shotgun: "A shotgun",
  further_bands: "Further range bands",
};

/**
 * A first tap only asks.
 * @param {string} label
 * @param {() => Promise<void>} remove
 */
function removal(label, remove) {
  let asked = false;
  return () =>
    asked
      ? button("Tap again to remove it for good", () => act(remove))
      : button(label, () => (asked = true));
}

/** @param {ConsoleApp} app @param {Api.Sheet} [old] */
async function editSheet(app, old) {
  const sayings = new Map(Object.entries(await request("GET /sound/say-as")));
  let say = sayings.get(old?.name ?? "") ?? "";
  const { sheet_schema: schema, guns, roster } = app.catalogue;
  /** @type {Sent.Sheet} */
  const sheet = { ...(old ?? { ...NEW_SHEET, gun: guns[0].name }) };
  const replacing = old && roster.includes(old) ? [old.name] : [];
  /** @param {Sent.Sheet[]} items */
  const change = async (items) => {
    await request("POST keeper/roster", { body: { items, replacing } });
    await app.reloadCatalogue();
    if (old) forgetPick(app, old.name);
  };
  const save = async () => {
    await change([{ ...sheet, defaulted: [] }]);
    if (say !== (sayings.get(sheet.name) ?? ""))
      await request("POST /sound/say-as", { body: { name: sheet.name.trim(), say } });
  };
  const remove = removal("Remove from the roster", () => change([]));
  openDialog(old?.name ?? "A new fighter", () => [
    note("Numbers are on the classic scale: a fifth of the 7th edition's DEX, SIZ and CON."),
    form(
      () => act(save),
      schemaFields(schema, schema, sheet, (key, value) => Object.assign(sheet, { [key]: value }), SHEET),
      labelled(
        "Gun",
        menu(
          guns.map(({ name }) => [name, name]),
          sheet.gun,
          (name) => (sheet.gun = name),
        ),
      ),
      labelled(
        "Say it as",
        textBox(say, (words) => (say = words), { maxlength: 80 }),
        "For the announcer.",
      ),
      submitButton(replacing.length ? "Save" : "Add to the roster"),
    ),
    replacing.length > 0 && remove(),
  ]);
}

/** @param {ConsoleApp} app @param {Api.Gun} [old] */
function editGun(app, old) {
  const { gun_schema: schema, own_guns: own } = app.catalogue;
  /** @type {Sent.Gun} */
  const gun = structuredClone(old ?? { ...blank(schema, schema), name: "", damage: "1d10", range_yards: 15 });
  const replacing = old && own.includes(old.name) ? [old.name] : [];
  /** @param {Sent.Gun[]} items */
  const change = async (items) => {
    await request("POST keeper/guns", { body: { items, replacing } });
    await app.reloadCatalogue();
  };
  const remove = removal("Remove my version", () => change([]));
  openDialog(old?.name ?? "A new gun", () => [
    form(
      () => act(() => change([gun])),
      schemaFields(schema, schema, gun, (key, value) => Object.assign(gun, { [key]: value }), GUN),
      submitButton("Save"),
    ),
    replacing.length > 0 && remove(),
  ]);
}

/** @param {ConsoleApp} app @returns {Tab} */
export function rosterTab(app) {
  const { roster, ready_made: readyMade, guns } = app.catalogue;
  /** @param {Child} items */
  const list = (items) => el("div.list", {}, items);
  /** @param {Api.Sheet[]} some */
  const sheets = (some) =>
    list(
      some.map((sheet) =>
        button(sheetLine(sheet), () => act(() => editSheet(app, sheet)), { class: "line" }),
      ),
    );
  /** @param {Api.Gun} gun */
  const gunLine = (gun) => {
    const words = `${gun.damage}, ${gun.range_yards} yards, holds ${gun.holds}, malfunction ${gun.malfunction}`;
    return button(el("span", {}, gun.name, el("small", {}, words)), () => editGun(app, gun), {
      class: "line",
    });
  };
  return {
    body: [
      el("header.top", {}, el("h1", {}, "Roster")),
      roster.length
        ? searchable(roster, sheets)
        : note("Nobody of your own yet. Import a character, make one, or change a ready-made fighter."),
      el("h2", {}, "Ready-made"),
      sheets(readyMade),
      fold(
        "Guns",
        list(guns.map(gunLine)),
        button("A new gun", () => editGun(app)),
      ),
    ],
    actions: [
      button("New fighter", () => act(() => editSheet(app))),
      primary("Import", () => openImport(app)),
    ],
  };
}
