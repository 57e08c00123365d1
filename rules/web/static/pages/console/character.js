// How one character stands, the Keeper's adjustments to that, and all that has happened to them.

import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/render.js";
import { act, LatestAnswer, request } from "../../lib/request.js";
import {
  button,
  fold,
  form,
  labelled,
  menu,
  note,
  numberBox,
  row,
  submitButton,
  textBox,
  tick,
} from "../../lib/widgets.js";
import { capital, counted, dateAndTime } from "../../lib/words.js";
import { sheetLine } from "./fighter-list.js";
import { gunInWords } from "./guns.js";
import { editSheet } from "./sheet-form.js";

/** @import { Options } from "../../lib/widgets.js" */
/** @import { ConsoleApp } from "./app.js" */

/**
 * @typedef {object} AdjustmentDraft The numbers are amounts, so a wound that comes meanwhile is not lost.
 * @property {number} hp
 * @property {number} luck
 * @property {number} sanity
 * @property {string} reason
 * @property {Map<string, Sent.GunState>} guns
 */

/** @type {Api.GunState} */
const SOUND_GUN = { loaded: null, condition: "ready", warmed: false, eased: 0, damp: false, warps: 0 };
/** @type {Options<Api.GunState["condition"]>} */
const CONDITIONS = [
  ["ready", "Ready"],
  ["jammed", "Jammed"],
  ["iced", "Iced"],
  ["ruined", "Ruined"],
];

/** @returns {AdjustmentDraft} */
const noChange = () => ({ hp: 0, luck: 0, sanity: 0, reason: "", guns: new Map() });

/**
 * @param {AdjustmentDraft} draft
 * @param {"hp" | "luck" | "sanity"} key
 * @param {string} label
 * @param {number} now
 * @param {[number, number]} range
 */
function counter(draft, key, label, now, [min, max]) {
  /** @param {number | null} wanted */
  const set = (wanted) => (draft[key] = (wanted ?? now) - now);
  const shown = now + draft[key];
  /** @param {number} by @param {string} sign @param {string} word */
  const step = (by, sign, word) =>
    button(sign, () => set(Math.min(max, Math.max(min, shown + by))), { "aria-label": `${word} ${label}` });
  const hint = draft[key] !== 0 && `It was ${now}.`;
  return el(
    "div.counter",
    { "data-continuous": true },
    labelled(label, numberBox(shown, set, { min, max }), hint),
    step(-1, "−", "Lower"),
    step(1, "+", "Raise"),
  );
}

/** @param {Api.Gun} gun @param {Api.Character} character @param {AdjustmentDraft} draft */
function gunView(gun, character, draft) {
  const states = new Map(Object.entries(character.gun_states));
  const state = { ...SOUND_GUN, ...states.get(gun.name), ...draft.guns.get(gun.name) };
  /** @param {Sent.GunState} part */
  const set = (part) => draft.guns.set(gun.name, { ...draft.guns.get(gun.name), ...part });
  const loaded = Math.min(state.loaded ?? gun.holds, gun.holds);
  const remarks = [state.condition !== "ready" && state.condition, state.warps > 0 && "warped"];
  return fold(
    [gun.name, el("small", {}, [`${loaded} of ${gun.holds}`, ...remarks.filter(Boolean)].join(", "))],
    note(gunInWords(gun)),
    labelled(
      "Cartridges loaded",
      numberBox(loaded, (it) => set({ loaded: it }), { min: 0, max: gun.holds }),
    ),
    labelled(
      "State of the gun",
      menu(CONDITIONS, state.condition, (condition) => set({ condition })),
    ),
    labelled(
      "Warps in the barrel",
      numberBox(state.warps, (it) => set({ warps: it ?? 0 }), { min: 0, max: 1000 }),
    ),
    tick("Warmed", state.warmed, (warmed) => set({ warmed })),
    tick("Damp", state.damp, (damp) => set({ damp })),
  );
}

/** @param {ConsoleApp} app @param {Api.PastChange} past */
function pastView(app, { cause, reason, written, changes, others, struck_out: struck }) {
  const toggle = () =>
    act(async () => {
      await request("POST keeper/roster/strike-out", { body: { cause, struck: !struck } });
      await app.refresh();
    });
  const label = struck ? "Count it" : "Strike out";
  const shared = others > 0 ? ` · also changed ${counted(others, "other")}` : "";
  return el(
    "li.line",
    { key: cause, "data-struck": struck || undefined },
    el(
      "span",
      {},
      reason,
      el("small", {}, capital(changes.join("; "))),
      el("small", {}, dateAndTime(written), shared),
    ),
    button(label, toggle, { "aria-label": `${label}: ${reason}` }),
  );
}

/** @param {ConsoleApp} app @param {Api.Character} opened */
export function openCharacter(app, opened) {
  const { id } = opened;
  let draft = noChange();
  const past = new LatestAnswer((/** @type {string} */ character) =>
    request("GET keeper/roster/changes", { params: { character } }),
  );
  /** @param {Partial<Sent.Adjustment>} parts */
  const adjust = (parts) =>
    act(async () => {
      await request("POST keeper/roster/adjust", {
        body: { characters: [id], reason: draft.reason, ...parts },
      });
      draft = noChange();
      await app.refresh();
    });
  openDialog(opened.name, () => {
    const it = app.character(id);
    if (!it) return note("They have been taken off the roster.");
    const most = it.max_hp ?? it.hp;
    const { hp, luck, sanity, guns } = draft;
    const borrowed = app.catalogue.guns.filter(
      ({ name }) =>
        (name === it.gun || name in it.gun_states) && !it.weapons.some((own) => own.name === name),
    );
    const fighting =
      !app.duel?.outcome && app.duel?.scene.cards.some(({ lasting }) => lasting.character === id);
    const history = past.to(id, app.catalogue.stamp).value ?? [];
    const reason = textBox(draft.reason, (words) => (draft.reason = words), {
      maxlength: 80,
      placeholder: "First Aid, a week's rest…",
    });
    return [
      el("div.line", {}, sheetLine(it)),
      fighting &&
        note("The fight in progress will not see a change made here. Make that between its rounds."),
      form(
        () => adjust({ hp, luck, sanity, guns: Object.fromEntries(guns) }),
        counter(draft, "hp", "Hit points", it.hp, [-500, most]),
        it.luck !== null && counter(draft, "luck", "Luck", it.luck, [0, 300]),
        it.sanity !== null && counter(draft, "sanity", "Sanity", it.sanity, [0, 300]),
        el(
          "div.folds",
          {},
          [...borrowed, ...it.weapons].map((gun) => gunView(gun, it, draft)),
        ),
        labelled("Reason", reason),
        submitButton("Adjust", { disabled: !(hp || luck || sanity || guns.size) }),
      ),
      row(
        button("Heal fully", () => adjust({ healed: true }), {
          disabled: it.hp === most && it.state === "standing",
        }),
        button("Reload and mend", () => adjust({ reloaded: true }), {
          disabled: !Object.keys(it.gun_states).length,
        }),
        it.state === "unconscious" &&
          it.hp > 2 &&
          button("Bring round", () => adjust({ unconscious: false })),
        button("Edit the sheet", () => act(() => editSheet(app, it))),
      ),
      history.length > 0 && [
        el("h3", {}, "What has happened"),
        el(
          "ol.record",
          {},
          history.map((one) => pastView(app, one)),
        ),
      ],
    ];
  });
}
