// What the organiser is asked before a name, a match or the bracket is changed.

import { act, api, clearComplaint, complaintView } from "../controls/api.js";
import { el, patch } from "../controls/view.js";
import {
  button,
  form,
  labelled,
  note,
  primary,
  row,
  submitButton,
  textBox,
  tick,
} from "../controls/widgets.js";
import { standing } from "./bracket.js";

const TOP = 8;

function shuffled(names) {
  const order = crypto.getRandomValues(new Uint32Array(names.length));
  return [...names.keys()].sort((one, other) => order[one] - order[other]).map((place) => names[place]);
}

export class Dialogs {
  #node;
  #hall;
  #view = null;

  constructor(node, hall) {
    this.#node = node;
    this.#hall = hall;
  }

  get open() {
    return this.#node.open;
  }

  draw() {
    if (this.open) patch(this.#node, this.#view());
  }

  send(path, body) {
    return act(async () => {
      await api("POST", `/hall/organiser/${path}`, body);
      this.#node.close();
      await this.#hall.now();
    });
  }

  #show(title, view) {
    clearComplaint();
    const close = button("×", () => this.#node.close(), { "aria-label": "Close" });
    this.#view = () =>
      el(
        "div.stack",
        {},
        el("div.title", {}, el("h2", { id: "asked" }, title), close),
        complaintView(),
        view(),
      );
    this.#node.replaceChildren(this.#view());
    this.#node.showModal();
  }

  aboutName({ who, name: shown }) {
    let name = "";
    this.#show(shown, () => [
      note("It changes on every screen. A duel that is under way with this name begins again."),
      primary("Hide it behind a made-up name", () => this.send("name", { who, shown, do: "hide" })),
      form(
        () => this.send("name", { who, shown, do: "change", name }),
        labelled(
          "New name",
          textBox(name, (typed) => (name = typed), { required: true }),
        ),
        el("button", {}, "Change it"),
      ),
    ]);
  }

  aboutMatch(match) {
    const word = (more) =>
      this.send("match", { key: match.key, pair: match.sides.map(({ who }) => who), ...more });
    this.#show(match.sides.map(({ name }) => name).join(" v "), () => [
      note(standing(match) && `${standing(match)}. `, "Later matches that this changes are played afresh."),
      match.sides.map(({ who, name }) =>
        primary(`${name} goes through`, () => word({ do: "rule", winner: who })),
      ),
      row(
        button("Play it again", () => word({ do: "replay" })),
        match.overruled && button("Take the ruling back", () => word({ do: "rule" })),
      ),
    ]);
  }

  forEntrants() {
    let shuffle = false;
    const box = () => this.#node.querySelector("textarea");
    const takeLeaders = () =>
      (box().value = this.#hall.latest.leaders
        .slice(0, TOP)
        .map(({ name }) => name)
        .join("\n"));
    const submit = () => {
      const lines = box().value.split("\n");
      this.send("bracket", { entrants: shuffle ? shuffled(lines) : lines });
    };
    this.#show("Draw a bracket", () =>
      form(
        submit,
        el(
          "label.stack.tight",
          {},
          "Entrants, one on each line, top seed first",
          el("textarea", { rows: 9 }),
        ),
        button(`Take the leaderboard’s top ${TOP}`, takeLeaders),
        tick("Seed them at random", shuffle, (on) => (shuffle = on)),
        this.#hall.latest.rounds.length > 0 &&
          note("This replaces the present bracket. With no names, it clears it."),
        submitButton("Draw it"),
      ),
    );
  }

  toBeginAfresh() {
    this.#show("Begin a new event?", () => [
      note(
        "The leaderboard, the fastest draws and the bracket start empty, at every table. This cannot be undone.",
      ),
      primary("Begin a new event", () => this.send("event")),
    ]);
  }
}
