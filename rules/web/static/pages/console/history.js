// Past duels, each with all that was said and the evidence for it.

import { heldRolls, pastRollButton } from "../../games/rolls/console-list.js";
import { askTitle } from "../../lib/asks/ask.js";
import { dialogOpener } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { act, LatestAnswer, request, TABLE } from "../../lib/request.js";
import { button, newTabButton, note, row, warning } from "../../lib/widgets.js";
import { dateAndTime, listed } from "../../lib/words.js";
import { reasons } from "./cards.js";
import { answerLine, evidenceView } from "./evidence.js";
import { SummaryButton } from "./summary.js";
import { openWebhooks } from "./webhooks.js";

/** @import { ConsoleApp, Tab } from "./app.js" */

// These announcements only prompt or repeat an answer, which the record shows with its evidence.
const UNRECORDED = ["ready", "ask", "dice", "rolled", "over"];

const page = new LatestAnswer((/** @type {string | undefined} */ before) =>
  request("GET keeper/history", { params: { before } }),
);
/** @type {string[]} The last duel of each newer page. */
let turned = [];

/** @param {Api.Routes["GET keeper/history/{duel}"]["reply"][number]} entry */
function entryView(entry) {
  if ("announcement" in entry) {
    const { kind, text, why } = entry.announcement;
    return (
      !UNRECORDED.includes(kind) && el("li", { "data-kind": kind }, text, why.length > 0 && reasons(why))
    );
  }
  const { answer } = entry;
  return el("li.given.stack.tight", {}, answerLine(answer, askTitle(answer)), evidenceView(answer));
}

/** @param {Api.HistoryRow} duel */
async function openRecord(duel) {
  const open = dialogOpener();
  const entries = await request("GET keeper/history/{duel}", { params: { duel: duel.id } });
  const href = `${TABLE}keeper/history/${duel.id}/log.txt`;
  const summary = new SummaryButton();
  open(duel.result, () => [
    note(`${duel.title}, ${dateAndTime(duel.started)}`),
    row(
      summary.view(duel.id),
      newTabButton(href, "Open as text"),
      el("a.button", { href, download: `slamcup-${duel.id}.txt` }, "Save as text"),
    ),
    pastRollButton(duel.id, entries),
    el("ol.record", {}, entries.map(entryView)),
  ]);
}

/** @param {ConsoleApp} app @returns {Tab} */
export function historyTab(app) {
  const latest = [app.duel, ...heldRolls(app)].map((it) => [it?.id, it?.outcome?.text]);
  const { value, error } = page.to(turned.at(-1), latest, app.feed.online);
  const duels = value?.duels ?? [];
  /** @param {Api.HistoryRow} duel */
  const line = (duel) => {
    const words = el(
      "span",
      {},
      duel.result,
      el("small", {}, listed(duel.fighters)),
      el("small", {}, `${duel.title} · ${dateAndTime(duel.started)}`),
    );
    return button(words, () => act(() => openRecord(duel)), { key: duel.id, class: "line" });
  };
  return {
    body: [
      el("header.top", {}, el("h1", {}, "History")),
      warning(error),
      value && !duels.length && note("Nobody has fought here yet."),
      el("div.list", {}, duels.map(line)),
      row(
        turned.length > 0 && button("Newer", () => (turned = turned.slice(0, -1))),
        value?.more && button("Older", () => (turned = [...turned, duels[duels.length - 1].id])),
      ),
    ],
    actions: [
      button("Webhooks", openWebhooks),
      el("a.button", { href: `${TABLE}keeper/results.csv` }, "Save the results as CSV"),
    ],
  };
}
