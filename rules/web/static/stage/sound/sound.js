// Whether this screen is heard: a tap asks for it, and the server gives it to one screen at a time.

import { $, fill } from "../../common/dom.js";
import { stayAwake } from "./awake.js";
import { Speech } from "./speech.js";
import { Tracks } from "./tracks.js";

export class Sound {
  #feed;
  #embedded;
  #screen = String(Math.random());
  #speech = new Speech(() => fill($("#sound-note"), "This browser has no voice. Try another, or Piper."));
  #tracks = new Tracks();
  #wanted = false;
  #hereToo = false;
  #turn = null;
  #staring = false;

  constructor(feed, embedded) {
    this.#feed = feed;
    this.#embedded = embedded;
    feed.on("online", (online) => online && this.#wanted && this.#ask("claim"));
    feed.on("cue", (cue) => cue.id === "" && this.perform(cue));
    feed.on("turn", (turn) => {
      this.#turn = turn;
      this.#refresh();
    });
    $("#sound").onclick = () => this.#want(!this.#wanted);
    $("#check").onclick = () => this.#ask("check");
    $("#here-too").onclick = () => {
      this.#hereToo = true;
      this.#refresh();
    };
    for (const tap of embedded ? ["pointerup", "keydown"] : []) {
      for (const page of [window, parent])
        page.addEventListener(tap, () => this.#wanted || this.#want(true), true);
    }
  }

  get #heard() {
    return this.#wanted && (this.#hereToo || this.#turn?.yours === true);
  }

  perform(cue) {
    if (!this.#heard) return;
    this.#tracks.effect(cue.sound);
    if (this.#hereToo || this.#turn.speak) this.#speech.say(cue);
  }

  follow(view) {
    const down = view?.cards.some(({ name }) => view.seatOf(name)?.cup_down);
    this.#staring = view?.phase === "facedown" && !view.duel.bell_rung && !down;
    this.#tracks.music(this.#heard && this.#staring);
  }

  #want(wanted) {
    this.#wanted = wanted;
    this.#hereToo = false;
    this.#turn = null;
    if (wanted) {
      this.#speech.unlock();
      this.#tracks.unlock().then(() => this.#refresh());
    }
    this.#ask(wanted ? "claim" : "release");
    stayAwake(wanted);
    this.#refresh();
  }

  #ask(wish) {
    this.#feed.send({ do: wish, screen: this.#screen, embedded: this.#embedded });
  }

  #refresh() {
    const elsewhere = !this.#heard && this.#turn !== null;
    if (!this.#heard) this.#speech.hush();
    this.#tracks.music(this.#heard && this.#staring);
    fill($("#sound"), this.#wanted ? "Turn sound off" : "Turn sound on");
    fill($("#sound-note"), elsewhere && "Another screen has the sound.");
    $("#sound").classList.toggle("primary", !this.#wanted);
    $("#check").hidden = !this.#heard;
    $("#here-too").hidden = !elsewhere;
  }
}
