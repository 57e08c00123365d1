// The Keeper's console: six tabs, each with its actions where a thumb can reach them.

import { rollsTab } from "../../games/rolls/console.js";
import { heldRolls } from "../../games/rolls/console-list.js";
import { currentDialog, dialogHeading, dialogView } from "../../lib/dialog.js";
import { el, scrollToTop, showPage } from "../../lib/render.js";
import { act, complaintView, request } from "../../lib/request.js";
import { warning } from "../../lib/widgets.js";
import { ConsoleApp } from "./app.js";
import { followDialog } from "./back.js";
import { duelTab } from "./duel.js";
import { historyTab } from "./history.js";
import { rosterTab } from "./roster.js";
import { seatsTab, troubleAt } from "./seats.js";
import { setupTab } from "./setup.js";

/** @import { Dialog } from "../../lib/dialog.js" */
/** @import { Child } from "../../lib/render.js" */
/** @import { Tab } from "./app.js" */

/** @type {Map<string, [label: string, view: (app: ConsoleApp) => Tab]>} */
const TABS = new Map([
  ["duel", ["Duel", duelTab]],
  ["setup", ["Set up", setupTab]],
  ["rolls", ["Rolls", rollsTab]],
  ["roster", ["Roster", rosterTab]],
  ["seats", ["Seats", seatsTab]],
  ["history", ["History", historyTab]],
]);

/** @param {ConsoleApp} app @param {string} current */
function navigation(app, current) {
  /** @type {Record<string, boolean | undefined>} */
  const wanted = {
    duel: app.duel?.phase === "stalled" || app.duel?.asks.some((asking) => asking.by !== "cup"),
    rolls: heldRolls(app).some(({ asks }) => asks.some(({ by }) => by !== "cup")),
    seats: app.seats.some((seat) => seat.link !== "touch" && troubleAt(seat)),
  };
  const links = [...TABS].map(([tab, [label]]) =>
    el(
      "a",
      { href: `#${tab}`, "aria-current": tab === current ? "page" : undefined, onClick: scrollToTop },
      label,
      wanted[tab] && el("b", { role: "img", "aria-label": "needs you" }, "!"),
    ),
  );
  return el("nav", { "aria-label": "Console" }, links);
}

/** @param {Dialog} dialog */
const dialogFrame = (dialog) => [
  el("header", {}, dialogHeading(dialog)),
  el("div.stack", { key: dialog.title, tabindex: 0 }, dialog.body()),
  complaintView(),
];

/** @param {Child} [fault] */
const loadingView = (fault) =>
  el("main", {}, el("div.stack", {}, el("h1", {}, "The Keeper's console"), warning(fault), complaintView()));

/** @param {ConsoleApp} app */
function consoleView(app) {
  if (!app.feed.latest.state) return loadingView(app.feed.fault);
  if (!TABS.has(location.hash.slice(1))) history.replaceState(null, "", app.duel ? "#duel" : "#setup");
  const tab = location.hash.slice(1);
  const { body, actions } = TABS.get(tab)?.[1](app) ?? {};
  app.saveChoices();
  followDialog();
  return [
    el("main", {}, el("div.tab", { key: tab }, body)),
    el(
      "footer",
      {},
      warning(app.feed.fault),
      !currentDialog() && complaintView(),
      el("div.row", { key: tab }, actions),
      navigation(app, tab),
    ),
    dialogView(dialogFrame),
  ];
}

showPage(() => loadingView());
const catalogue = await act(() => request("GET keeper/kit"));
if (catalogue) {
  const app = new ConsoleApp(catalogue);
  showPage(() => consoleView(app));
}
