// The browser's voice, with a short queue so that it keeps up with the table.

const MAX_WAITING = 2;

/** Says cues aloud. */
export class Speech {
  /** @type {string[]} */
  #waiting = [];
  /** @type {SpeechSynthesisUtterance | null} */
  #utterance = null; // Kept, since some browsers lose the end of one that is collected.
  #watchdog = 0;
  #onFault;

  /** @param {() => void} onFault */
  constructor(onFault) {
    this.#onFault = onFault;
  }

  get busy() {
    return this.#utterance !== null;
  }

  /** iOS allows speech only after some has been started inside a tap. */
  unlock() {
    globalThis.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
  }

  /** @param {Api.Cue} cue */
  say({ speech, pace }) {
    if (pace === "now") this.hush();
    if (pace === "quiet" || (pace === "aside" && this.#utterance)) return;
    this.#waiting = [...this.#waiting, speech].slice(-MAX_WAITING);
    if (!this.#utterance) this.#next();
  }

  hush() {
    clearTimeout(this.#watchdog);
    this.#waiting = [];
    this.#utterance = null;
    globalThis.speechSynthesis?.cancel();
  }

  #next() {
    clearTimeout(this.#watchdog);
    this.#utterance = null;
    if (!this.#waiting.length) return;
    if (!globalThis.speechSynthesis) return this.#onFault();
    const utterance = new SpeechSynthesisUtterance(this.#waiting.shift());
    const english = speechSynthesis
      .getVoices()
      .filter((voice) => voice.localService && /^en/.test(voice.lang));
    // A voice on the device itself works with no internet, and sends no names away.
    const voice = english.find(({ lang }) => /US/.test(lang)) ?? english[0] ?? null;
    Object.assign(utterance, { voice, lang: "en-US", pitch: 0.75, rate: 1.08 });
    /** @param {{ error?: string }} [event] */
    const done = ({ error } = {}) => {
      if (this.#utterance !== utterance) return;
      if (error && error !== "interrupted" && error !== "canceled") this.#onFault();
      this.#next();
    };
    utterance.onend = () => done();
    utterance.onerror = done;
    // An end that never comes must not silence the evening.
    this.#watchdog = setTimeout(done, 3000 + 120 * utterance.text.length);
    this.#utterance = utterance;
    speechSynthesis.speak(utterance);
  }
}
