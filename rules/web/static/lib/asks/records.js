// The Keeper's controls for a choice that takes a whole fighter or a whole gun.

import { LatestAnswer, request } from "../request.js";
import { asOptions, labelled, menu, note, textBox, tick, warning } from "../widgets.js";
import { LONGEST_NAME } from "../words.js";

/** @import { Options, Setter } from "../widgets.js" */
/** @import { ChoiceField } from "./choice.js" */

/** @typedef {string | { name: string }} RecordValue "" is none. */

/** What has been picked for one field. It gives the field its record as soon as the table has made that. */
export class RecordDraft {
  /** @type {string | null} A character's id, or a gun's name. */
  picked = null;
  /** @type {string | null} */
  copyNamed = null;
  /** @type {string | null | undefined} Undefined for the side on their sheet. */
  side;
  /** False while the record is still being made. */
  ready = true;
  #campaign = new LatestAnswer((/** @type {null} */ _) => request("GET keeper/campaign"));
  #newcomer = new LatestAnswer((/** @type {Sent.Pick} */ pick) =>
    request("POST keeper/newcomer", { body: { pick } }),
  );

  /** @param {ChoiceField} field @param {RecordValue} value @param {Setter<RecordValue>} set */
  view(field, value, set) {
    const { value: campaign, error } = this.#campaign.to(null);
    if (!campaign) return warning(error) ?? note("Fetching the roster…");
    const unchanged = typeof value === "string" || this.picked ? "Choose…" : value.name;
    return field.kind === "gun"
      ? this.#gunView(field, campaign, unchanged, set)
      : this.#fighterView(field, campaign, unchanged, set);
  }

  /** @param {ChoiceField} field @param {Api.CampaignView} campaign @param {string} unchanged @param {Setter<RecordValue>} set */
  #gunView({ label, options }, { roster, guns }, unchanged, set) {
    const owned = roster.flatMap(({ weapons }) => weapons.map(({ skill_name: _, ...gun }) => gun));
    const known = new Map([...owned, ...guns].map((gun) => [gun.name, gun]));
    const names = [...options.map((it) => it.value), ...guns.map((it) => it.name)];
    const choices = asOptions(names.filter((name) => known.has(name)));
    /** @param {string | null} name */
    const pick = (name) => {
      this.picked = name;
      set(known.get(name ?? "") ?? "");
    };
    return labelled(label, menu([[null, unchanged], ...choices], this.picked, pick));
  }

  /** @param {ChoiceField} field @param {Api.CampaignView} campaign @param {string} unchanged @param {Setter<RecordValue>} set */
  #fighterView({ label, options }, { roster, ready_made }, unchanged, set) {
    const everyone = [...roster, ...ready_made];
    const character = everyone.find(({ id }) => id === this.picked);
    /** @param {string | null} id */
    const pick = (id) => {
      [this.picked, this.copyNamed] = [id, null];
      set("");
    };
    /** @type {Options<string | null>} */
    const names = everyone.map(({ id, name }) => [id, name]);
    const who = labelled(label, menu([[null, unchanged], ...names], this.picked, pick));
    this.ready = !character;
    if (!character) return [who];
    /** @type {Options<string | null>} */
    const sides = options.map((it) => [it.value, it.label]);
    const side =
      this.side === undefined && sides.some(([it]) => it === character.side) ? character.side : this.side;
    const wanted = { character: character.id, copy_named: this.copyNamed, state: { side: side ?? null } };
    const { value, error, current } = this.#newcomer.to(wanted);
    this.ready = current;
    if (current) set(/** @type {{ name: string }} */ (value));
    /** @param {boolean} on */
    const copy = (on) => (this.copyNamed = on ? `Another ${character.name}`.slice(0, LONGEST_NAME) : null);
    return [
      who,
      sides.length > 0 &&
        labelled(
          "Side",
          menu([[null, "Against everyone"], ...sides], side ?? null, (it) => (this.side = it)),
        ),
      tick("A copy", this.copyNamed !== null, copy, "The character stays as they are."),
      this.copyNamed !== null &&
        labelled(
          "Name",
          textBox(this.copyNamed, (name) => (this.copyNamed = name), {
            maxlength: LONGEST_NAME,
            required: true,
          }),
        ),
      warning(error),
    ];
  }
}
