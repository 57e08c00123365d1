// Not Foundry: only what the module touches, behaving as version 13's RollResolver and CoC7's dice do.

const listeners = {};
const fire = (hook, ...given) => listeners[hook]?.forEach((listener) => listener(...given));
const listen = (hook, listener) => (listeners[hook] ??= []).push(listener);
const stored = new Map([["core.rollMode", "publicroll"]]);

window.Hooks = { on: listen, once: listen };
window.CONFIG = { Dice: { fulfillment: { methods: {} } } };
window.game = {
  system: { id: "CoC7" },
  user: { name: "Ann", character: null, hasPermission: (it) => it === "MANUAL_ROLLS" },
  settings: {
    settings: stored,
    register: (module, key, about) => stored.set(`${module}.${key}`, about.default),
    get: (module, key) => stored.get(`${module}.${key}`),
  },
};

class Die {
  static DENOMINATION = "d";
  results = [];
  constructor(number, faces, explodes) {
    Object.assign(this, { number, faces, explodes, denomination: `d${faces}` });
  }
}
const decader = (letter) =>
  class extends Die {
    static DENOMINATION = letter;
  };
const DECADERS = { t: decader("t"), o: decader("o") };
const DIGITAL = -1; // What Foundry would roll itself, so that a test can tell.

const make = (tag, keys, ...children) => {
  const node = Object.assign(document.createElement(tag), keys);
  node.append(...children);
  return node;
};

class RollResolver {
  fulfillable = new Map();

  async fulfil(terms) {
    terms.forEach((term, n) => this.fulfillable.set(`id${n}`, { id: `id${n}`, term, method: "slamcup" }));
    const boxes = [...this.fulfillable.values()].flatMap((it) =>
      Array.from({ length: it.term.number }, () => this.#box(it)),
    );
    this.submitter = make("button", { type: "submit" }, "Submit");
    this.element = make("form", {}, make("section", { className: "window-content" }, ...boxes, this.submitter));
    document.body.append(this.element);
    const submitted = new Promise((resolve) => this.element.addEventListener("submit", resolve));
    this.element.addEventListener("submit", (event) => event.preventDefault());
    fire("renderRollResolver", this, this.element);
    await submitted;
    this.submitter.disabled = true;
    for (const input of this.element.querySelectorAll("input")) {
      this.fulfillable.get(input.name).term.results.push(input.valueAsNumber || DIGITAL);
      input.disabled = true;
    }
    for (const it of this.fulfillable.values()) {
      const { results, faces, explodes } = it.term;
      while (explodes && results.at(-1) === faces) results.push(await this.#oneMore(it));
    }
    this.element.remove();
    fire("closeRollResolver", this);
  }

  registerResult(method, denomination, result) {
    const query = `[data-denomination="${denomination}"][data-method="${method}"] > input:enabled`;
    const input = [...this.element.querySelectorAll(query)].find((it) => it.value === "");
    if (!input) throw new Error(`No ${denomination} was wanted.`);
    input.value = result;
    const own = input.closest(".form-fields")?.querySelector("button");
    const waiting = [...this.element.querySelectorAll("input:enabled")].some((it) => !it.readOnly || !it.value);
    if (own) own.click();
    else if (!waiting) this.element.requestSubmit(this.submitter);
    return true;
  }

  #box({ id, term, method }) {
    const label = make("label", {}, make("input", { type: "number", name: id, readOnly: true }));
    Object.assign(label.dataset, { denomination: term.denomination, method });
    return label;
  }

  #oneMore(fulfillable) {
    const [label, button] = [this.#box(fulfillable), make("button", { type: "button" }, "Next")];
    this.submitter.before(make("div", { className: "form-fields" }, label, button));
    return new Promise((resolve) =>
      button.addEventListener("click", () => {
        label.firstChild.disabled = true;
        button.remove();
        resolve(label.firstChild.valueAsNumber || DIGITAL);
      }),
    );
  }
}
window.foundry = { applications: { dice: { RollResolver } } };

/** Starts a roll such as "1dt+1d10" or "1d6x". `rolled` then gives each term's results. */
window.roll = (formula) => {
  const terms = formula.split("+").map((term) => {
    const [, number, faces, explodes] = term.match(/(\d+)d(\d+|t|o)(x?)/);
    return new (DECADERS[faces] ?? Die)(Number(number), Number(faces) || 10, explodes);
  });
  const { interactive, resolver } = CONFIG.Dice.fulfillment.methods.slamcup;
  window.rolled = interactive && new resolver().fulfil(terms).then(() => terms.map((it) => it.results));
};

window.launch = async (settings) => {
  const manifest = await (await fetch("modules/slamcup/module.json")).json();
  for (const script of manifest.esmodules) await import(`./modules/slamcup/${script}`);
  fire("init");
  for (const [key, value] of Object.entries(settings)) {
    if (!stored.has(key)) throw new Error(`${key} is not a setting.`);
    stored.set(key, value);
  }
};
