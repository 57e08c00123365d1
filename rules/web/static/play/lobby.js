// Chooses who plays. One tap starts a duel.

import { act, api, complaintView } from "../controls/api.js";
import { invitationView } from "../controls/invitation.js";
import { el, face, patch } from "../controls/view.js";
import { button, menu, seatName, tick } from "../controls/widgets.js";

const KEPT = "slamcup play 1";
const [LEFT, RIGHT] = ["keyboard/a", "keyboard/l"];

export class Lobby {
  #duel;

  constructor(dialog, kit, invitation, feed) {
    this.dialog = dialog;
    this.feed = feed;
    this.invitation = invitation;
    this.roster = [...kit.roster, ...kit.ready_made];
    const names = this.roster.map((sheet) => sheet.name);
    const kept = JSON.parse(localStorage.getItem(KEPT));
    this.choices = { typed: false, bell: false, ...kept };
    if (!kept?.names.every((name) => names.includes(name))) this.choices.names = names.slice(0, 2);
    feed.on("state", ({ duel }) => this.#follow(duel));
  }

  get open() {
    return this.dialog.open;
  }

  show() {
    this.#fill();
    if (!this.open) this.dialog.showModal();
  }

  draw() {
    if (this.open) this.#fill();
  }

  /** It opens by itself when there is no duel to go back to, and closes when one starts. */
  #follow(duel) {
    const id = duel?.id ?? null;
    if (id === this.#duel) return;
    if (!duel || (duel.outcome && this.#duel === undefined)) this.show();
    else this.dialog.close();
    this.#duel = id;
  }

  #start(seats) {
    const { names, typed, bell } = this.choices;
    localStorage.setItem(KEPT, JSON.stringify(this.choices));
    const picks = names.map((name) => ({ sheet: this.roster.find((sheet) => sheet.name === name) }));
    const players = names.map((name, place) => {
      const seat = seats[place];
      const dice = typed && seat ? "typed" : "rolled";
      return { name, seat, dice, owns: [4, 6, 8, 10], follow_ups: dice === "typed" ? "thrown" : "rolled" };
    });
    return act(async () => {
      const ground = { distance_yards: 10, after_round: "auto", settings: { bell } };
      const { setup } = await api("POST", "keeper/line-up", { picks, ground });
      await api("POST", "keeper/command", { do: "start", game: "draw", setup, players, keeper: false });
    });
  }

  #corner(place) {
    const { names } = this.choices;
    const pick = (name) => {
      if (names[1 - place] === name) names[1 - place] = names[place];
      names[place] = name;
    };
    const options = this.roster.map(({ name }) => [name, name]);
    const label = place ? "Second fighter" : "First fighter";
    return el(
      "div.corner",
      {},
      el("div.paper", {}, face(names[place])),
      menu(options, names[place], pick, { "aria-label": label }),
    );
  }

  #phones() {
    const seats = this.feed.seats?.seats ?? [];
    const [one, two] = seats
      .filter((seat) => seat.online && seat.id.startsWith("phone-"))
      .map((seat) => seat.id);
    const against = (other, words) =>
      this.#way(`${seatName(one)} against ${words}`, null, [one, other], Boolean(two));
    if (two) return against(two, seatName(two));
    return one && [against(null, "the referee"), against(RIGHT, "this keyboard")];
  }

  #way(label, hint, seats, first) {
    const words = [el("strong", {}, label), hint && el("span", {}, hint)];
    return button(
      words,
      () => this.#start(seats),
      { autofocus: first, "data-key": label },
      first ? ".way.primary" : ".way",
    );
  }

  #fill() {
    const { choices } = this;
    patch(
      this.dialog,
      el(
        "header",
        {},
        el("h2", { id: "lobby" }, "Who's drawing?"),
        button("×", () => this.dialog.close(), { "aria-label": "Close" }),
      ),
      complaintView(),
      el(
        "div.stack",
        {},
        el("div.corners", {}, this.#corner(0), el("b", {}, "v"), this.#corner(1)),
        this.#way("Me against the referee", "Hold A to rattle, and let go to slam.", [LEFT, null], true),
        this.#way("Two on this keyboard", "One holds A, and the other L.", [LEFT, RIGHT]),
        tick(
          "Draw on the bell",
          choices.bell,
          (on) => (choices.bell = on),
          "The faster hand gains 5. Too early is a false start.",
        ),
        tick("We have dice, and will type them", choices.typed, (on) => (choices.typed = on)),
      ),
      el(
        "div.stack.phones",
        {},
        el("h3", {}, "Or use your phones"),
        invitationView(this.invitation),
        this.#phones(),
      ),
    );
  }
}
