// The big screen. Nobody touches it, so whatever does not fit takes its turn.

import { watch } from "../../lib/feed.js";
import { fastestView, leadersView, tableActivity } from "../../lib/hall/boards.js";
import { bracketView } from "../../lib/hall/bracket.js";
import { classes, el, redrawWithin, showPage } from "../../lib/render.js";

const TURN_MS = 8000;
const MOST_MATCHES = 8; // In the first column.
const feed = watch("/hall/feed");

/** @param {Api.TableRow[]} items @param {number} most */
function thisTurn(items, most) {
  if (items.length > most) redrawWithin(TURN_MS - (Date.now() % TURN_MS));
  const page = Math.floor(Date.now() / TURN_MS) % Math.ceil(items.length / most);
  return items.slice(page * most, (page + 1) * most);
}

/** @param {(Api.Person | null)[]} people */
const versus = (people) => people.map((person) => person?.name).join(" v ");

/** @param {Api.TableRow} table @param {Api.MatchRow[]} matches */
function tableView(table, matches) {
  const match = matches.find((it) => it.table === table.table && !it.winner && !it.missed);
  const [next] = table.queue;
  return el(
    "li",
    { key: table.table, "data-doing": table.doing },
    el(
      "p.line",
      {},
      el("b.handle", {}, table.table),
      el("span.doing", {}, match ? "Bracket match" : tableActivity(table)),
    ),
    el(
      "p.handle",
      {},
      versus(match?.sides ?? table.playing) ||
        (table.walk_up && table.doing === "free" ? "Step right up" : "–"),
    ),
    el("p.handle.waiting", {}, next ? `${table.queue.length} waiting, ${next.name} first` : "No queue"),
  );
}

/** @param {Api.HallOverview} hall */
function hallView({ tables, leaders, fastest, rounds }) {
  const from = rounds.findIndex((matches) => matches.length <= MOST_MATCHES);
  // A large bracket is shown once it has narrowed. Until then the tables say who is called.
  const knockout = from >= 0 && rounds[from].some((match) => match.sides.some(Boolean));
  const open = tables.filter((table) => table.walk_up);
  const most = knockout ? 5 : 10;
  return el(
    "main",
    { class: classes({ knockout }) },
    leadersView("Leaderboard", leaders, { most }),
    fastestView("Fastest draws", fastest, { most }),
    knockout && el("section.tree", { "aria-label": "The bracket" }, bracketView(rounds, { from })),
    el(
      "ul.tables",
      { "aria-label": "Tables" },
      thisTurn(open, knockout ? 5 : 6).map((table) => tableView(table, rounds.flat())),
    ),
  );
}

showPage(() => [
  el(
    "header",
    {},
    el("h1", {}, "Slamcup"),
    el("p", { role: "status" }, feed.fault ?? "Who is the fastest in the hall?"),
  ),
  feed.latest.hall && hallView(feed.latest.hall),
]);
