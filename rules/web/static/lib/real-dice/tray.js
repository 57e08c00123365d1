// This browser's camera as a dice tray. It only sends frames: the table decides what was thrown.

import { redraw } from "../render.js";
import { attempt } from "../request.js";
import { browserStorage } from "../storage.js";
import { jpegOf } from "./photograph.js";

/** @import { Feed } from "../feed.js" */

const KEPT = "slamcup tray 1";
const LONGEST_PX = 1280;
const BUSY_MS = 50; // The least from one frame to the next while a throw is wanted,
const IDLE_MS = 1000; // and while none is.
const STALLED_MS = 200;

/** @type {Record<string, string>} */
const REFUSALS = {
  NotAllowedError: "This page may not use the camera. Allow it beside the address.",
  NotFoundError: "No camera was found. Plug one in.",
  NotReadableError: "Another program is using the camera. Close it.",
};

/** Opens a camera, and posts its frames one at a time for as long as it is on. */
export class BrowserTray {
  /** Browsers give a live camera only to localhost and to HTTPS. */
  static possible = Boolean(navigator.mediaDevices?.getUserMedia);

  /** @type {MediaStream | null} */
  stream = null;
  /** @type {Api.TrayState | null} */
  state = null;
  /** @type {MediaDeviceInfo[]} */
  cameras = [];
  /** @type {string | null} Why it is off, or why the table does not take its frames. */
  fault = null;
  /** @type {{ on: boolean, camera: string | null, swapped: boolean }} Kept, so that a reload carries on. */
  choices = { on: false, camera: null, swapped: false, ...browserStorage.get(KEPT) };
  #post;
  #wake = () => {};
  #newsCame = false;
  #starts = 0;

  /**
   * `post` sends a frame. It gives null where this page should send none, as when another tab has its seat.
   * @param {Feed} feed
   * @param {(frame: Blob, swapped: boolean) => Promise<Api.TrayState> | null} post
   */
  constructor(feed, post) {
    this.#post = post;
    // The first frame after an ask says what lay there before, so it must go at once.
    feed.on("state", () => {
      this.#newsCame = true;
      this.#wake();
    });
    if (this.choices.on) this.start();
  }

  /** @param {string | null} [camera] */
  async start(camera = this.choices.camera) {
    this.stop();
    const start = this.#starts;
    const stream = await this.#open(camera);
    if (stream && start === this.#starts) {
      const [track] = stream.getVideoTracks();
      track.addEventListener("ended", () => this.stop("The camera was unplugged."));
      this.stream = stream;
      this.#choose({ on: true, camera: track.getSettings().deviceId ?? null });
      this.cameras = (await navigator.mediaDevices.enumerateDevices()).filter(
        (it) => it.kind === "videoinput",
      );
      this.#film(stream);
    } else for (const track of stream?.getTracks() ?? []) track.stop();
    redraw();
  }

  /** @param {string | null} [fault] */
  stop(fault = null) {
    for (const track of this.stream?.getTracks() ?? []) track.stop();
    [this.stream, this.state, this.fault] = [null, null, fault];
    this.#starts += 1;
    this.#choose({ on: false });
    redraw();
  }

  swapHalves() {
    this.#choose({ swapped: !this.choices.swapped });
    this.#wake();
  }

  /** @param {string | null | undefined} who */
  placeOf(who) {
    return this.state?.places.find((place) => place.who === who);
  }

  /** @param {Partial<BrowserTray["choices"]>} choices */
  #choose(choices) {
    browserStorage.set(KEPT, Object.assign(this.choices, choices));
  }

  /** @param {string | null} camera @returns {Promise<MediaStream | null>} */
  async #open(camera) {
    if (!BrowserTray.possible) {
      this.fault = "A browser gives a live camera only to the computer that runs Slamcup, or over HTTPS.";
      return null;
    }
    const which = camera ? { deviceId: { exact: camera } } : { facingMode: "environment" };
    try {
      return await navigator.mediaDevices.getUserMedia({
        video: { width: LONGEST_PX, height: 720, ...which },
      });
    } catch (fault) {
      const { name } = /** @type {Error} */ (fault);
      if (camera && ["OverconstrainedError", "NotFoundError"].includes(name)) return this.#open(null);
      this.fault = REFUSALS[name] ?? "The camera would not start.";
      return null;
    }
  }

  /** @param {MediaStream} stream */
  async #film(stream) {
    const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
    video.srcObject = stream;
    await video.play().catch(() => this.stream === stream && this.stop("The camera would not start."));
    while (this.stream === stream) {
      await nextFrame(video);
      const began = performance.now();
      this.#newsCame = false;
      const frame = await jpegOf(video, video.videoWidth, video.videoHeight, LONGEST_PX);
      if (frame && this.stream === stream) await this.#send(frame, stream);
      const busy = this.#newsCame || this.state?.places.some((place) => place.wanted);
      await new Promise((resolve) => {
        this.#wake = busy ? () => {} : () => resolve(null);
        setTimeout(resolve, began + (busy ? BUSY_MS : IDLE_MS) - performance.now());
      });
    }
  }

  /** @param {Blob} frame @param {MediaStream} stream */
  async #send(frame, stream) {
    /** @type {string | null} */
    let fault = null;
    const state = await attempt(
      () => this.#post(frame, this.choices.swapped),
      (message) => (fault = message),
    );
    if (this.stream === stream) [this.state, this.fault] = [state ?? null, fault];
    redraw();
  }
}

/**
 * A frame that was sent twice would pass for dice at rest.
 * @param {HTMLVideoElement} video
 */
const nextFrame = (video) =>
  new Promise((resolve) => {
    video.requestVideoFrameCallback?.(resolve);
    setTimeout(resolve, video.requestVideoFrameCallback === undefined ? 0 : STALLED_MS);
  });
