// Whether this screen is heard: a tap asks for it, and the server gives it to one screen at a time.

import { isMuted, onMuteChange } from "../../../lib/audience/mute.js";
import { classes, el, redraw } from "../../../lib/render.js";
import { attempt, request } from "../../../lib/request.js";
import { randomId } from "../../../lib/transports.js";
import { button } from "../../../lib/widgets.js";
import { stayAwake } from "./awake.js";
import { Speech } from "./speech.js";
import { Tracks } from "./tracks.js";

/** @import { ToldDuel } from "../../../lib/audience/told-duel.js" */
/** @import { Feed } from "../../../lib/feed.js" */

/** A stage's sound, with its buttons. */
export class Sound {
  #feed;
  #embedded;
  #screen = randomId();
  #speech = new Speech(() => {
    this.#voiceless = true;
    redraw();
  });
  #tracks = new Tracks();
  #voiceless = false;
  #wanted = false;
  #hereToo = false;
  /** @type {Api.Turn | null} */
  #turn = null;
  /** @type {Promise<unknown>} Requests go one at a time, so that they arrive in order. */
  #asking = Promise.resolve();

  /** @param {Feed} feed @param {boolean} embedded */
  constructor(feed, embedded) {
    this.#feed = feed;
    this.#embedded = embedded;
    feed.on("online", (online) => online && this.#wanted && this.#claim());
    feed.on("cue", (cue) => cue.id === "" && this.perform(cue));
    feed.on("turn", (turn) => (this.#turn = turn));
    if (embedded) this.#followParent();
  }

  /** Inside the play page, any tap turns the sound on, unless that page has muted it. */
  #followParent() {
    const follow = () => this.#wanted === isMuted() && this.#want(!isMuted());
    for (const tap of ["pointerup", "keydown"]) parent.addEventListener(tap, follow, true);
    onMuteChange(follow);
  }

  get #heard() {
    return this.#wanted && (this.#hereToo || this.#turn?.yours === true);
  }

  /** @param {Api.Cue} cue */
  perform(cue) {
    if (!this.#heard) return;
    if (cue.sound) this.#tracks.effect(cue.sound);
    if (this.#hereToo || this.#turn?.speak) this.#speech.say(cue);
  }

  /**
   * Plays music through a facedown, and keeps a screen that is not heard quiet.
   * @param {ToldDuel | null} told
   */
  follow(told) {
    const down = told?.cards.some(({ name }) => told.seatOf(name)?.cup_down);
    this.#tracks.music(this.#heard && told?.phase === "facedown" && !told.duel.bell_rung && !down);
    if (!this.#heard && this.#speech.busy) this.#speech.hush();
  }

  controls() {
    const elsewhere = this.#wanted && !this.#heard && this.#turn !== null;
    const voiceless = this.#heard && this.#voiceless && "This browser has no voice. Try another, or Piper.";
    return [
      el("span", { role: "status" }, elsewhere ? "Another screen has the sound." : voiceless),
      elsewhere && button("Listen here too", () => (this.#hereToo = true)),
      this.#heard && button("Sound check", () => this.#ask("check")),
      button(this.#wanted ? "Turn sound off" : "Turn sound on", () => this.#want(!this.#wanted), {
        class: classes({ primary: !this.#wanted }),
        "aria-keyshortcuts": "s",
      }),
    ];
  }

  /** @param {boolean} wanted */
  #want(wanted) {
    [this.#wanted, this.#hereToo, this.#voiceless, this.#turn] = [wanted, false, false, null];
    if (wanted) {
      this.#speech.unlock();
      this.#tracks.unlock();
      this.#claim();
    } else this.#ask("release");
    stayAwake(wanted);
  }

  /** It is done again each time that the link comes back, since either part may have failed. */
  #claim() {
    attempt(() => this.#tracks.load());
    this.#ask("claim");
  }

  /** @param {Sent.SoundWish["do"]} wish */
  #ask(wish) {
    const watcher = this.#feed.latest.hello?.watcher;
    if (!watcher) return;
    const body = { do: wish, watcher, screen: this.#screen, embedded: this.#embedded };
    this.#asking = this.#asking.then(() => attempt(() => request("POST sound", { body })));
  }
}
