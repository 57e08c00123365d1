// The Keeper's fighters and guns.

import { act, api } from "../controls/api.js";
import { el } from "../controls/view.js";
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
} from "../controls/widgets.js";
import { importSheets } from "./importing.js";
import { blank, fields } from "./schema-form.js";
import { forgetPick, searchable, sheetLine } from "./sheets.js";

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

/** A first tap only asks. */
function removal(label, remove) {
  let asked = false;
  return () =>
    asked
      ? button("Tap again to remove it for good", () => act(remove))
      : button(label, () => (asked = true));
}

async function editSheet(desk, old) {
  const sayings = new Map(Object.entries(await api("GET", "/sound/say-as")));
  let say = sayings.get(old?.name) ?? "";
  const { sheet_schema: schema, guns, roster } = desk.kit;
  const sheet = { ...(old ?? { ...NEW_SHEET, gun: guns[0].name }) };
  const replacing = roster.includes(old) ? [old.name] : [];
  const change = async (items) => {
    await desk.change("roster", items, replacing);
    forgetPick(desk, old?.name);
  };
  const save = async () => {
    await change([{ ...sheet, defaulted: [] }]);
    if (say !== (sayings.get(sheet.name) ?? ""))
      await api("POST", "/sound/say-as", { name: sheet.name.trim(), say });
  };
  const remove = removal("Remove from the roster", () => change([]));
  desk.open(old?.name ?? "A new fighter", () => [
    note("Numbers are on the classic scale: a fifth of the 7th edition's DEX, SIZ and CON."),
    form(
      () => act(save),
      fields(schema, schema, sheet, (key, value) => (sheet[key] = value), SHEET),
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

function editGun(desk, old) {
  const { gun_schema: schema, own_guns: own } = desk.kit;
  const gun = structuredClone(old ?? { ...blank(schema, schema), name: "", damage: "1d10", range_yards: 15 });
  const replacing = own.includes(old?.name) ? [old.name] : [];
  const remove = removal("Remove my version", () => desk.change("guns", [], replacing));
  desk.open(old?.name ?? "A new gun", () => [
    form(
      () => act(() => desk.change("guns", [gun], replacing)),
      fields(schema, schema, gun, (key, value) => (gun[key] = value), GUN),
      submitButton("Save"),
    ),
    replacing.length > 0 && remove(),
  ]);
}

export function rosterTab(desk) {
  const { roster, ready_made: readyMade, guns } = desk.kit;
  const list = (items) => el("div.list", {}, items);
  const sheets = (some) =>
    list(some.map((sheet) => button(sheetLine(sheet), () => act(() => editSheet(desk, sheet)), {}, ".line")));
  const gunLine = (gun) => {
    const words = `${gun.damage}, ${gun.range_yards} yards, holds ${gun.holds}, malfunction ${gun.malfunction}`;
    return button(el("span", {}, gun.name, el("small", {}, words)), () => editGun(desk, gun), {}, ".line");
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
        button("A new gun", () => editGun(desk)),
      ),
    ],
    actions: [
      button("New fighter", () => act(() => editSheet(desk))),
      primary("Import", () => importSheets(desk)),
    ],
  };
}
