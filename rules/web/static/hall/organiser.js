// The organiser's page: every table, the scores and the bracket. Names and matches are buttons.

import { $ } from "../common/dom.js";
import { complaintView } from "../controls/api.js";
import { drawWith, el, patch } from "../controls/view.js";
import { button, note, primary, row } from "../controls/widgets.js";
import { counted, doing, fastestView, leadersView } from "./boards.js";
import { bracketView } from "./bracket.js";
import { Dialogs } from "./dialogs.js";
import { Poll } from "./poll.js";

const hall = new Poll("/hall/organiser/view", 1000);
const ask = new Dialogs($("dialog"), hall);

const named = (person) =>
  button(person.name, () => ask.aboutName(person), { title: "Hide or change this name" }, ".handle");
const setMode = (tables, mode) => ask.send("mode", { tables: tables.map(({ table }) => table), mode });

function tableView(table) {
  const { url, walk_up: on, cups, troubles, playing, queue } = table;
  const kiosk = hall.latest.kiosks[table.table];
  return el(
    "li.table.stack.tight",
    {
      "data-key": table.table,
      "data-health": troubles.length ? "ailing" : "well",
      "aria-label": table.table,
    },
    el(
      "div.title",
      {},
      el("h3", {}, table.table),
      button(on ? "Walk-up on" : "Walk-up off", () => setMode([table], on ? "keeper" : "walk-up"), {
        "aria-pressed": String(on),
      }),
    ),
    el(
      "p",
      {},
      el("b", {}, doing(table)),
      url && ` · ${cups ? counted(cups, "cup") : "phones only"}`,
      !troubles.length && " · all well",
    ),
    troubles.map((words) => el("p.trouble", {}, words)),
    playing.length > 0 && el("p.people", {}, el("small", {}, "On"), playing.map(named)),
    queue.length > 0 && el("p.people", {}, el("small", {}, `Queue of ${queue.length}`), queue.map(named)),
    url
      ? el(
          "p.links",
          {},
          link(url, "Stage"),
          link(`${url}keeper`, "Console"),
          link(`${url}queue/code.svg`, "QR code"),
          kiosk && link(kiosk, "Kiosk"),
        )
      : button("Forget this table", () => setMode([table], "gone")),
  );
}

const link = (href, words) => el("a", { href, target: "_blank" }, words);

const part = (title, controls, ...children) =>
  el(
    "section.part.stack",
    { "aria-label": title, "data-key": title },
    el("div.title", {}, el("h2", {}, title), row(controls)),
    children,
  );

function tablesView({ tables }) {
  const ailing = tables.filter((table) => table.troubles.length);
  const waiting = tables.reduce((sum, table) => sum + table.queue.length, 0);
  return part(
    "Tables",
    tables.length > 1 && [
      button("All on", () => setMode(tables, "walk-up")),
      button("All off", () => setMode(tables, "keeper")),
    ],
    note(
      `${counted(tables.length, "table")}, ${waiting} waiting. `,
      ailing.length > 0 && el("b.trouble", {}, `Look at ${ailing.map(({ table }) => table).join(", ")}.`),
    ),
    el("ul.tables", {}, tables.map(tableView)),
  );
}

function knockoutView({ rounds, tables }) {
  const stuck = !tables.some((table) => table.walk_up && table.url);
  return part(
    "Bracket",
    (rounds.length ? button : primary)(rounds.length ? "Draw again" : "Draw a bracket", () =>
      ask.forEntrants(),
    ),
    note(
      rounds.length
        ? "Pick a match to overrule it or have it played again."
        : "Matches go to free walk-up tables, and their results fill in by themselves.",
    ),
    rounds.length > 0 &&
      stuck &&
      el("p.trouble", {}, "Switch walk-up on at a table, so that matches have somewhere to go."),
    rounds.length > 0 &&
      el(
        "div.scroll",
        { tabindex: 0, role: "group", "aria-label": "The rounds" },
        bracketView(rounds, { pick: (match) => ask.aboutMatch(match) }),
      ),
  );
}

function scoresView({ leaders, fastest, renamed }) {
  const restore = (person) => ask.send("name", { who: person.who, shown: person.name, do: "restore" });
  return part(
    "Scores",
    button("New event", () => ask.toBeginAfresh()),
    note("Pick a name, here or at a table, to hide or change it."),
    el(
      "div.boards",
      {},
      leadersView("Leaderboard", leaders, { named }),
      fastestView("Fastest draws", fastest, { named }),
    ),
    renamed.map((it) =>
      el(
        "div.title",
        { "data-key": it.who },
        el("p", {}, `${it.was} is shown as `, el("b", {}, it.name), "."),
        button("Restore", () => restore(it)),
      ),
    ),
  );
}

drawWith(() => {
  patch(
    $("header"),
    el("h1", {}, "Organiser"),
    el("a.button", { href: "/hall/", target: "_blank" }, "Big screen"),
  );
  patch(
    $("main"),
    el(
      "div.alerts",
      {},
      hall.fault && el("p.warning", { role: "alert" }, hall.fault),
      !ask.open && complaintView(),
    ),
    hall.latest && [tablesView, scoresView, knockoutView].map((view) => view(hall.latest)),
  );
  ask.draw();
});
