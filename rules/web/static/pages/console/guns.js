// The gun table, and the Keeper's own guns and versions of guns.

import { openDialog, twoTapButton } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { faultsAt } from "../../lib/request.js";
import { blank, schemaFields } from "../../lib/schema-form.js";
import { button, form, note, submitButton } from "../../lib/widgets.js";

/** @import { ConsoleApp } from "./app.js" */

/** @param {Api.Gun} gun */
export function gunInWords({ holds, malfunction, further_bands, ...nearest }) {
  const bands = [nearest, ...further_bands];
  const [damage, yards] = [bands.map((it) => it.damage), bands.map((it) => it.range_yards)];
  return `${damage.join("/")}, ${yards.join("/")} yards, holds ${holds}, malfunction ${malfunction}`;
}

/** @param {ConsoleApp} app @param {Api.Gun} [old] */
function editGun(app, old) {
  const { gun_schema: schema, own_guns: own, stock_guns: stock } = app.catalogue;
  /** @type {Sent.Gun & { name: string }} */
  const gun = structuredClone(old ?? { ...blank(schema, schema), name: "", damage: "1d10", range_yards: 15 });
  const was = old?.name ?? null;
  const remove = () =>
    twoTapButton(stock.includes(was ?? "") ? "Go back to the gun table's" : "Remove this gun", () =>
      app.change("POST keeper/guns", { body: { was } }),
    );
  openDialog(was ?? "A new gun", () => {
    const replaced = stock.find(
      (name) => name !== was && name.toLowerCase() === gun.name.trim().toLowerCase(),
    );
    return [
      form(
        () => app.change("POST keeper/guns", { body: { gun, was, over_stock: Boolean(replaced) } }),
        replaced && el("p.fault", {}, `This replaces the gun table's ${replaced}, for all who carry one.`),
        schemaFields(schema, schema, gun, (key, value) => Object.assign(gun, { [key]: value }), undefined, [
          ...faultsAt(),
          ...faultsAt("gun"),
        ]),
        submitButton(replaced ? `Replace the ${replaced}` : "Save"),
      ),
      was && own.includes(was) && remove(),
      was && !own.includes(was) && note("This is the gun table's. Saving keeps your own version of it."),
    ];
  });
}

/** @param {ConsoleApp} app */
export function gunList(app) {
  /** @param {Api.Gun} gun */
  const line = (gun) =>
    button(el("span", {}, gun.name, el("small", {}, gunInWords(gun))), () => editGun(app, gun), {
      class: "line",
    });
  return [el("div.list", {}, app.catalogue.guns.map(line)), button("A new gun", () => editGun(app))];
}
