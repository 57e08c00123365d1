// Aiming a seat's camera, and teaching it dice. The hub does the work, and sends words but no picture.

import { openDialog, repeatWhileOpen } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { act, attempt, request } from "../../lib/request.js";
import { button, keys, labelled, menu, note, primary, textBox, tick, warning } from "../../lib/widgets.js";
import { capital, seatName } from "../../lib/words.js";

/** @import { Options } from "../../lib/widgets.js" */
/** @import { ConsoleApp } from "./app.js" */

// What a hub answers: vision/aim/report.py and vision/sets/lessons.py. The referee passes them on unread.
/** @typedef {{ name: string, passed: boolean, measured: string, advice: string }} AimCheck */
/** @typedef {{ passed: boolean, checks: AimCheck[] }} AimReport */
/** @typedef {{ instruction: string, done: number, total: number, wants_number: boolean, finished: boolean }} LessonStep */

const AIM_EVERY_MS = 1000;
const LESSON_EVERY_MS = 500;
/** @type {Options<string>} */
const LESSONS = [
  ["d10", "A d10"],
  ["d100", "A tens die (00 to 90)"],
  ["tens", "Which of two plain d10s is the tens"],
  ["draw", "The draw die of a fan"],
  ["d4", "A d4"],
  ["d6", "A d6"],
  ["d8", "A d8"],
  ["d12", "A d12"],
  ["d20", "A d20"],
];

/** @param {string} seat */
export function openAiming(seat) {
  /** @type {AimReport | null} */
  let report = null;
  let refusal = "";
  /** @param {AimCheck} check */
  const check = ({ name, passed, measured, advice }) =>
    el(
      "li",
      {},
      el(passed ? "b.well" : "b.fault", {}, `${passed ? "✓" : "✗"} ${capital(name)}`),
      ` ${measured ?? ""}`,
      !passed && advice && el("p", {}, advice),
    );
  openDialog(`Aim ${seatName(seat)}`, () => [
    note(
      "Stand the cup upside down on the deck, over two dice. These checks follow as you adjust the camera.",
    ),
    warning(refusal),
    report && el("p.headline", { role: "status" }, report.passed ? "All is well" : "Not yet"),
    report && el("ul.checks", {}, report.checks.map(check)),
  ]);
  const look = async () => {
    report = /** @type {AimReport} */ (await request("POST keeper/seat", { body: { seat, action: "aim" } }));
    refusal = "";
  };
  repeatWhileOpen(AIM_EVERY_MS, look, (why) => ([report, refusal] = [null, why]));
}

/** @param {string} lesson */
function numbersOn(lesson) {
  /** @param {number} many @param {(n: number) => [number, string | number]} face */
  const count = (many, face) => Array.from({ length: many }, (_, n) => face(n));
  if (lesson === "d100") return count(10, (n) => [n * 10, `${n}0`]);
  if (lesson === "d10") return count(11, (n) => [n, n]); // Some are printed 1 to 10.
  return count(Number(lesson.slice(1)), (n) => [n + 1, n + 1]);
}

/** @param {ConsoleApp} app @param {string} seat @param {string} [sitter] */
export function openTeaching(app, seat, sitter) {
  let [owner, lesson, everyFace, refusal] = [sitter ?? "", "d10", false, ""];
  /** @type {LessonStep | null} */
  let step = null;
  let latest = 0;
  const running = () => step && !step.finished;
  /** @param {Sent.SeatRequest["action"]} action @param {Sent.SeatRequest["args"]} [args] */
  const askSeat = async (action, args) => {
    const mine = ++latest;
    const body = { seat, action, args, dice_set: owner.trim() };
    const next = /** @type {LessonStep} */ (await request("POST keeper/seat", { body }));
    if (mine === latest || next.finished) [step, refusal] = [next, ""];
  };
  const ofFaces = () => /^d\d/.test(lesson);
  const begin = () =>
    act(() => askSeat("teach", { lesson: ofFaces() && everyFace ? `${lesson}-every-face` : lesson }));
  const known = new Set([...app.catalogue.dice_sets, ...app.everyone.map(({ name }) => name)]);
  const choosing = () => [
    labelled(
      "Whose dice",
      textBox(owner, (name) => (owner = name), { list: "owners", maxlength: 80 }),
      "A fighter, or a set's own name.",
    ),
    el(
      "datalist",
      { id: "owners" },
      [...known].map((name) => el("option", { value: name })),
    ),
    labelled(
      "Teach",
      menu(LESSONS, lesson, (it) => (lesson = it)),
    ),
    ofFaces() &&
      tick(
        "The deck often doubts this die",
        everyFace,
        (on) => (everyFace = on),
        "You will show it every face.",
      ),
    primary("Begin", begin, { disabled: !owner.trim() }),
  ];
  /** @param {LessonStep} step */
  const learning = ({ done, total, instruction, wants_number, finished }) => [
    el("progress", { value: done, max: total || 1, "aria-label": "Progress" }),
    el("p.instruction", { role: "status" }, instruction),
    wants_number &&
      keys("The number on top", numbersOn(lesson), [], (number) => act(() => askSeat("lesson", { number }))),
    finished && button("Teach another die", () => (step = null)),
  ];
  openDialog(
    `Teach dice at ${seatName(seat)}`,
    () => [warning(refusal), step ? learning(step) : choosing()],
    () => running() && attempt(() => askSeat("stop-lesson")),
  );
  repeatWhileOpen(
    LESSON_EVERY_MS,
    () => running() && askSeat("lesson"),
    (why) => running() && ([step, refusal] = [null, why]),
  );
}
