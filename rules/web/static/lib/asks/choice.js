// Any game's Choice. Options and small numbers are big buttons.

import { form, keys, labelled, labelledKeys, menu, numberBox, submitButton, textBox } from "../widgets.js";
import { RecordDraft } from "./records.js";

/** @import { Options, Setter } from "../widgets.js" */
/** @import { ChoiceValues } from "./answers.js" */

const MOST_KEYS = 13;
const MOST_FIELDS_OF_KEYS = 6; // A longer form of options is easier as menus.

/** @typedef {{ chosen?: ChoiceValues, record?: RecordDraft }} ChoiceDraft */
/** @typedef {Api.Choice["fields"][number]} ChoiceField */

/** @param {ChoiceField} field @returns {Options<string | number | null> | null} */
function optionsOf({ kind, options, low, high }) {
  if (kind !== "plain") return null;
  if (options.length) return options.map(({ value, label }) => [value, label]);
  return high - low < MOST_KEYS ? Array.from({ length: high - low + 1 }, (_, n) => [low + n, low + n]) : null;
}

/**
 * The fields that no chosen option hides.
 * @param {ChoiceField[]} fields
 * @param {ChoiceValues} values
 */
function applying(fields, values) {
  const hidden = fields.flatMap(
    ({ name, options }) => options.find(({ value }) => value === values[name])?.hides ?? [],
  );
  return fields.filter(({ name }) => !hidden.includes(name));
}

/** @param {Api.Choice} choice @param {ChoiceValues} values */
export function choiceInWords({ label, fields }, values) {
  /** @param {ChoiceField} field */
  const words = ({ name, options }) => {
    const given = values[name];
    return (
      options.find(({ value }) => value === given)?.label ?? (typeof given === "object" ? given?.name : given)
    );
  };
  return applying(fields, values)
    .filter((one) => values[one.name] !== "")
    .map((one) => (one.label === label ? words(one) : `${one.label}: ${words(one)}`))
    .join("; ");
}

/**
 * @param {Api.Choice} choice
 * @param {ChoiceDraft} draft
 * @param {Setter<ChoiceValues>} submit
 * @param {ChoiceValues} [given]
 */
export function choiceForm({ label, fields }, draft, submit, given) {
  draft.chosen ??= { ...Object.fromEntries(fields.map((field) => [field.name, field.default])), ...given };
  const values = draft.chosen;
  const oneTap = fields.length === 1 && optionsOf(fields[0]);
  if (oneTap) {
    const [{ name, label: own }] = fields;
    return (own === label ? keys : labelledKeys)(own, oneTap, [values[name]], (it) => submit({ [name]: it }));
  }
  /** @param {ChoiceField} field */
  const control = (field) => {
    const [options, value] = [optionsOf(field), values[field.name]];
    /** @type {Setter<ChoiceValues[string]>} */
    const set = (picked) => (values[field.name] = picked);
    if (field.kind === "text")
      return labelled(field.label, textBox(String(value), set, { maxlength: field.high }));
    if (field.kind !== "plain") {
      draft.record ??= new RecordDraft();
      return draft.record.view(field, (typeof value === "object" && value) || "", set);
    }
    if (!options) {
      const number = typeof value === "number" ? value : null;
      return labelled(
        field.label,
        numberBox(number, set, { min: field.low, max: field.high, required: true }),
      );
    }
    const crowded =
      options.length > MOST_KEYS || (field.options.length && fields.length > MOST_FIELDS_OF_KEYS);
    return crowded
      ? labelled(field.label, menu(options, value, set))
      : labelledKeys(field.label, options, [value], set);
  };
  return form(
    () => submit(values),
    applying(fields, values).map(control),
    submitButton("Done", { disabled: draft.record?.ready === false }),
  );
}
