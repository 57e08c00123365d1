// The effects that the server synthesises, and the Keeper's music.

export class Tracks {
  #context;
  #effects = new Map();
  #playlist = [];
  #music = new Audio();

  /** Call this inside a tap. */
  async unlock() {
    if (this.#context) return this.#context.resume();
    this.#context = new AudioContext();
    this.#music.load(); // Doing so inside the tap lets iOS play it later.
    this.#music.volume = 0.5;
    this.#music.onended = () => {
      this.#cue();
      this.music(true);
    };
    const { effects, music } = await (await fetch("/sound")).json();
    this.#playlist = music;
    this.#cue();
    const load = async (name) => {
      const wav = await (await fetch(`/sound/effects/${name}`)).arrayBuffer();
      this.#effects.set(name, await this.#context.decodeAudioData(wav));
    };
    return Promise.all(effects.map(load));
  }

  effect(name) {
    if (!this.#effects.has(name)) return;
    const source = new AudioBufferSourceNode(this.#context, { buffer: this.#effects.get(name) });
    source.connect(this.#context.destination);
    source.start();
  }

  /** Each facedown takes up the tune where the last one cut it off. */
  music(on) {
    if (!on) this.#music.pause();
    else if (this.#music.src && this.#music.paused) {
      this.#music.play().catch(({ name }) => name === "NotSupportedError" && this.#cue());
    }
  }

  #cue() {
    if (this.#playlist.length)
      this.#music.src = this.#playlist[Math.floor(Math.random() * this.#playlist.length)];
  }
}
