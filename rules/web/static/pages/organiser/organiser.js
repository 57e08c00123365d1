// The organiser's page: every table, the scores and the bracket. Names and matches are buttons.

import { currentDialog, dialogHeading, dialogView } from "../../lib/dialog.js";
import { watch } from "../../lib/feed.js";
import { fastestView, leadersView, tableActivity } from "../../lib/hall/boards.js";
import { bracketView } from "../../lib/hall/bracket.js";
import { el, showPage } from "../../lib/render.js";
import { act, complaintView, request } from "../../lib/request.js";
import {
  button,
  fold,
  form,
  labelled,
  newTabButton,
  note,
  primary,
  row,
  textBox,
  warning,
} from "../../lib/widgets.js";
import { counted } from "../../lib/words.js";
import { askAboutMatch, askAboutPerson, askForEntrants, askToBeginAfresh, changePerson } from "./dialogs.js";
import { readyForStrangers } from "./encrypting.js";

/** @import { Child } from "../../lib/render.js" */

const feed = watch("/hall/organiser/feed");

let sought = "";

/** @param {Api.Person} person */
function askAbout(person) {
  const queued = feed.latest.organiser?.tables.some(({ queue }) =>
    queue.some(({ who }) => who === person.who),
  );
  askAboutPerson(person, Boolean(queued));
}

/** @param {Api.Person} person */
const named = (person) => button(person.name, () => askAbout(person), { class: "handle" });

const seek = () =>
  act(async () => {
    askAbout(await request("GET /hall/organiser/person", { params: { name: sought } }));
    sought = "";
  });

/** @param {Api.TableRow[]} tables @param {Sent.ModeChange["mode"]} mode */
const setMode = (tables, mode) =>
  act(async () => {
    if (mode === "walk-up" && !(await readyForStrangers())) return;
    await request("POST /hall/organiser/mode", { body: { tables: tables.map(({ table }) => table), mode } });
  });

/** @param {Api.TableRow} table */
function tableView(table) {
  const { url, walk_up: on, cups, troubles, playing, queue } = table;
  const kiosk = feed.latest.organiser?.kiosks[table.table];
  return el(
    "li.table.stack.tight",
    {
      key: table.table,
      "data-health": troubles.length ? "ailing" : "well",
      "aria-label": table.table,
    },
    el(
      "div.title",
      {},
      el("h3", {}, table.table),
      button(on ? "Walk-up on" : "Walk-up off", () => setMode([table], on ? "keeper" : "walk-up"), {
        "aria-pressed": on,
      }),
    ),
    el(
      "p",
      {},
      el("b", {}, tableActivity(table)),
      url && ` · ${cups ? counted(cups, "cup") : "phones only"}`,
      !troubles.length && " · all well",
    ),
    troubles.map((words) => el("p.trouble", {}, words)),
    peopleView("On", playing),
    peopleView(`Queue of ${queue.length}`, queue),
    url
      ? el(
          "p.links",
          {},
          link(url, "Stage"),
          link(`${url}keeper`, "Console"),
          link(`${url}queue/sign`, "QR code"),
          kiosk && link(kiosk, "Kiosk"),
        )
      : button("Forget this table", () => setMode([table], "gone")),
  );
}

/** @param {string} href @param {string} words */
const link = (href, words) => el("a", { href, target: "_blank" }, words);

/** @param {string} title @param {Child} controls @param {Child[]} children */
const part = (title, controls, ...children) =>
  el(
    "section.part.stack",
    { "aria-label": title, key: title },
    el("div.title", {}, el("h2", {}, title), row(controls)),
    children,
  );

/** @param {Api.OrganiserOverview} hall */
function tablesView({ tables, rounds }) {
  const held = rounds.flat().filter((match) => match.missed);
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
    held.map((match) =>
      primary(`Decide ${match.sides.map((side) => side?.name).join(" v ")}`, () => askAboutMatch(match)),
    ),
    el("ul.tables", {}, tables.map(tableView)),
  );
}

/** @param {Api.MatchRow[][]} rounds */
const entrantsOf = ([first = []]) => first.flatMap(({ sides }) => sides.filter((side) => side !== null));

/** @param {Api.OrganiserOverview} hall */
function knockoutView({ rounds, tables, leaders, check_in_codes: codes }) {
  const coded = entrantsOf(rounds).filter(({ who }) => codes[who]);
  const stuck = !tables.some((table) => table.walk_up && table.url);
  return part(
    "Bracket",
    (rounds.length ? button : primary)(rounds.length ? "Draw again" : "Draw a bracket", () =>
      askForEntrants(leaders, rounds.length > 0),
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
        bracketView(rounds, { pick: askAboutMatch }),
      ),
    coded.length > 0 &&
      fold(
        "Check-in codes",
        note("Give each entrant their own. A phone that has not played under their name must type it."),
        coded.map(({ who, name }) => el("p", {}, el("b", {}, codes[who]), ` ${name}`)),
      ),
  );
}

/** @param {Api.OrganiserOverview} hall */
function scoresView({ leaders, fastest }) {
  return part(
    "Scores",
    button("New event", askToBeginAfresh),
    el(
      "div.boards",
      {},
      leadersView("Leaderboard", leaders, { named }),
      fastestView("Fastest draws", fastest, { named }),
    ),
  );
}

/** @param {string} label @param {Api.Person[]} people */
function peopleView(label, people) {
  const distinct = [...new Map(people.map((person) => [person.who, person])).values()];
  return distinct.length > 0 && el("p.people", {}, el("small", {}, label), distinct.map(named));
}

/** @param {Api.OrganiserOverview} hall */
function namesView({ today, rounds, renamed }) {
  return part(
    "Names",
    null,
    note("Pick a name anywhere on this page to hide, change, merge or free it."),
    peopleView("On today’s boards", [...today.leaders, ...today.fastest]),
    peopleView("In the bracket", entrantsOf(rounds)),
    form(
      seek,
      row(
        labelled(
          "Any other name",
          textBox(sought, (typed) => (sought = typed), { required: true }),
        ),
        el("button", {}, "Find"),
      ),
    ),
    renamed.map(({ who, was, name, merged }) =>
      el(
        "div.title",
        { key: who },
        el("p", {}, `${was} is ${merged ? "merged with" : "shown as"} `, el("b", {}, name), "."),
        button(merged ? "Separate" : "Restore", () => changePerson({ who, shown: name, do: "restore" })),
      ),
    ),
  );
}

showPage(() => {
  const hall = feed.latest.organiser;
  return [
    el("header", {}, el("h1", {}, "Organiser"), newTabButton("/hall/", "Big screen")),
    el(
      "main",
      {},
      el("div.alerts", {}, warning(feed.fault), !currentDialog() && complaintView()),
      hall && [tablesView(hall), scoresView(hall), knockoutView(hall), namesView(hall)],
    ),
    dialogView((dialog) =>
      el(
        "div.stack",
        { key: dialog.title },
        el("div.title", {}, dialogHeading(dialog)),
        complaintView(),
        dialog.body(),
      ),
    ),
  ];
});
