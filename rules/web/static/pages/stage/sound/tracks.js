// The sound effects, and the Keeper's music.

import { request } from "../../../lib/request.js";

/** Loads and plays all sound but speech. */
export class Tracks {
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {Map<string, AudioBuffer>} */
  #effects = new Map();
  /** @type {string[]} */
  #playlist = [];
  #music = new Audio();

  /** Call this inside a tap. */
  unlock() {
    if (this.#context) return this.#context.resume();
    this.#context = new AudioContext();
    this.#music.load(); // Doing so inside the tap lets iOS play it later.
    this.#music.volume = 0.5;
    this.#music.onended = () => {
      this.#pickTrack();
      this.music(true);
    };
  }

  /** Fetches whatever it still lacks. */
  async load() {
    const { effects, music } = await request("GET /sound");
    this.#playlist = music;
    if (!this.#music.src) this.#pickTrack();
    // One at a time, or they would take all of the browser's connections from the tap that asked for them.
    for (const name of effects.filter((it) => !this.#effects.has(it))) {
      const wav = await fetch(`/sound/effects/${name}`)
        .then((reply) => reply.arrayBuffer())
        .catch(() => null);
      if (wav && this.#context) this.#effects.set(name, await this.#context.decodeAudioData(wav));
    }
  }

  /** @param {string} name */
  effect(name) {
    if (!this.#context || !this.#effects.has(name)) return;
    const source = new AudioBufferSourceNode(this.#context, { buffer: this.#effects.get(name) });
    source.connect(this.#context.destination);
    source.start();
  }

  /**
   * Each facedown takes up the tune where the last one cut it off.
   * @param {boolean} on
   */
  music(on) {
    if (!on) this.#music.pause();
    else if (this.#music.src && this.#music.paused) {
      this.#music.play().catch(({ name }) => name === "NotSupportedError" && this.#pickTrack());
    }
  }

  #pickTrack() {
    if (this.#playlist.length)
      this.#music.src = this.#playlist[Math.floor(Math.random() * this.#playlist.length)];
  }
}
