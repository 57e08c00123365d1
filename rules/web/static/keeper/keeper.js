// The Keeper's console: five tabs, each with its actions where a thumb can reach them.

import { $ } from "../common/dom.js";
import { act, complaintView } from "../controls/api.js";
import { drawWith, el, patch } from "../controls/view.js";
import { button } from "../controls/widgets.js";
import { Desk, ask } from "./desk.js";
import { duelTab } from "./duel.js";
import { historyTab } from "./history.js";
import { rosterTab } from "./roster.js";
import { seatsTab, troubleAt } from "./seats.js";
import { setupTab } from "./setup.js";

const TABS = new Map([
  ["duel", ["Duel", duelTab]],
  ["setup", ["Set up", setupTab]],
  ["roster", ["Roster", rosterTab]],
  ["seats", ["Seats", seatsTab]],
  ["history", ["History", historyTab]],
]);

function navigation(desk, current) {
  const wanted = {
    duel: desk.duel?.phase === "stalled" || desk.duel?.asks.some((asking) => asking.by !== "cup"),
    seats: desk.seats.some((seat) => seat.link !== "touch" && troubleAt(seat)),
  };
  const link = ([tab, [label]]) =>
    el(
      "a",
      { href: `#${tab}`, "aria-current": tab === current && "page", onclick: () => scrollTo(0, 0) },
      label,
      wanted[tab] && el("b", { role: "img", "aria-label": "needs you" }, "!"),
    );
  return el("nav", { "aria-label": "Console" }, [...TABS].map(link));
}

function drawSheet(desk) {
  const [dialog, { sheet }] = [$("dialog"), desk];
  if (!sheet) return dialog.close();
  patch(
    dialog,
    el(
      "header",
      {},
      el("h2", { id: "sheet" }, sheet.title),
      button("×", () => desk.close(), { "aria-label": "Close" }),
    ),
    el("div.stack", { "data-key": sheet.title, tabindex: 0 }, sheet.draw()),
    complaintView(),
  );
  if (!dialog.open) dialog.showModal();
}

function draw(desk) {
  if (!desk.feed.state) return;
  if (!TABS.has(location.hash.slice(1))) history.replaceState(null, "", desk.duel ? "#duel" : "#setup");
  const tab = location.hash.slice(1);
  const { body, actions } = TABS.get(tab)[1](desk);
  const fault = desk.feed.online ? desk.feed.state.fault : "Lost the table. Trying again…";
  patch($("main"), el("div.tab", { "data-key": tab }, body));
  patch(
    $("footer"),
    fault && el("p.warning", { role: "alert" }, fault),
    !desk.sheet && complaintView(),
    el("div.row", { "data-key": tab }, actions),
    navigation(desk, tab),
  );
  drawSheet(desk);
  desk.keep();
}

drawWith(() => patch($("main"), el("div.stack", {}, el("h1", {}, "The Keeper's console"), complaintView())));
const kit = await act(() => ask("GET", "kit"));
if (kit) {
  const desk = new Desk(kit);
  $("dialog").oncancel = ({ target }) => void (target.nodeName === "DIALOG" && desk.close()); // Not a file picker's.
  drawWith(() => draw(desk));
}
