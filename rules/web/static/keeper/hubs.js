// Pairing a hub with this table, and cutting one off.

import { act } from "../controls/api.js";
import { el } from "../controls/view.js";
import { button, note, primary } from "../controls/widgets.js";
import { ask } from "./desk.js";

const LOOK_EVERY_MS = 2000;

export function hubsSheet(desk) {
  let [hubs, offer, doomed] = [[], null, null];
  const look = async () => {
    const before = hubs.length;
    hubs = await ask("GET", "hubs");
    if (hubs.length > before) offer = null;
  };
  const pair = () => act(async () => (offer = await ask("POST", "hubs")));
  const revoke = (hub) =>
    act(async () => {
      doomed = null;
      await ask("DELETE", `hubs/${hub}`);
      await look();
    });
  const hubView = (hub) =>
    el(
      "header.top",
      { "data-key": hub },
      el("b", {}, hub),
      doomed === hub ? button(`Cut ${hub} off now`, () => revoke(hub)) : button("Revoke", () => (doomed = hub), { "aria-label": `Revoke ${hub}` }),
    );
  const offerView = ({ code, minutes, address }) => [
    note(`Run this on the hub within ${minutes} minutes. It works once.`),
    el("h2", { role: "status" }, `slamcup pair ${code}`),
    note(`If it finds no table, add: --at ${address}`),
  ];
  const looking = setInterval(() => offer && act(look), LOOK_EVERY_MS);
  desk.open(
    "Hubs",
    () => [
      hubs.length ? hubs.map(hubView) : note("No hub is paired. One on the table's own machine needs no pairing."),
      offer && offerView(offer),
      primary(offer ? "Another code" : "Pair a hub", pair),
    ],
    () => clearInterval(looking),
  );
  return act(look);
}
