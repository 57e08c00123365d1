// Pairing a hub with this table, and cutting one off.

import { openDialog, repeatWhileOpen, twoTapButton } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { act, request } from "../../lib/request.js";
import { note, primary } from "../../lib/widgets.js";

const LOOK_EVERY_MS = 2000;

export function openHubs() {
  /** @type {string[]} */
  let hubs = [];
  /** @type {Api.HubInvitation | null} */
  let offer = null;
  const look = async () => {
    const before = hubs.length;
    hubs = await request("GET keeper/hubs");
    if (hubs.length > before) offer = null;
  };
  const pair = () => act(async () => (offer = await request("POST keeper/hubs")));
  /** @param {string} hub */
  const revoke = (hub) =>
    act(async () => {
      await request("DELETE keeper/hubs/{hub}", { params: { hub } });
      await look();
    });
  /** @param {string} hub */
  const hubView = (hub) =>
    el(
      "div.entry",
      { key: hub },
      el("b", {}, hub),
      twoTapButton("Revoke", () => revoke(hub), hub),
    );
  /** @param {Api.HubInvitation} offer */
  const offerView = ({ code, minutes, address }) => [
    note(`Run this on the hub within ${minutes} minutes. It works once.`),
    el("div", { role: "status" }, el("h2", {}, `slamcup pair ${code}`)),
    note(`If it finds no table, add: --at ${address}`),
  ];
  openDialog("Hubs", () => [
    hubs.length
      ? hubs.map(hubView)
      : note("No hub is paired. One on the table's own machine needs no pairing."),
    offer && offerView(offer),
    primary(offer ? "Another code" : "Pair a hub", pair),
  ]);
  repeatWhileOpen(LOOK_EVERY_MS, () => offer && look());
  return act(look);
}
