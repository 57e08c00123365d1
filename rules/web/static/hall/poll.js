// The hall changes a few times a second at most, so its pages simply ask again.

import { api, Refusal } from "../controls/api.js";
import { refresh } from "../controls/view.js";

export class Poll {
  latest = null;
  fault = null;
  #path;
  #asked = 0;

  /** Asks only while `wanted()`. */
  constructor(path, everyMs, wanted = () => true) {
    this.#path = path;
    const again = async () => {
      if (wanted()) await this.now();
      setTimeout(again, everyMs);
    };
    again();
  }

  async now() {
    const turn = ++this.#asked;
    try {
      const answer = await api("GET", this.#path);
      if (turn === this.#asked) [this.latest, this.fault] = [answer, null];
    } catch (fault) {
      if (!(fault instanceof Refusal)) throw fault;
      this.fault = fault.message;
    }
    refresh();
  }
}
