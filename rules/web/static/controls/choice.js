// Any game's Choice. Options and small numbers are big buttons.

import { form, keys, labelled, labelledKeys, menu, numberBox, submitButton } from "./widgets.js";

const MOST_KEYS = 13;
const MOST_FIELDS_OF_KEYS = 6; // A longer form of options is easier as menus.

function optionsOf({ options, low, high }) {
  if (options.length) return options.map(({ value, label }) => [value, label]);
  return high - low < MOST_KEYS ? Array.from({ length: high - low + 1 }, (_, n) => [low + n, low + n]) : null;
}

/** A choice as it is spoken. */
export function chosen({ fields }, values) {
  const said = (field) => field.options.find(({ value }) => value === values[field.name])?.label;
  const words = (field) => said(field) ?? values[field.name];
  return fields.length === 1
    ? words(fields[0])
    : fields.map((one) => `${one.label}: ${words(one)}`).join("; ");
}

export function choiceForm({ label, fields }, draft, submit, given) {
  draft.values ??= { ...Object.fromEntries(fields.map((field) => [field.name, field.default])), ...given };
  const { values } = draft;
  if (fields.length === 1 && optionsOf(fields[0])) {
    const { name } = fields[0];
    return keys(label, optionsOf(fields[0]), [values[name]], (value) => submit({ [name]: value }));
  }
  const control = (field) => {
    const [options, value] = [optionsOf(field), values[field.name]];
    const set = (picked) => (values[field.name] = picked);
    if (!options)
      return labelled(
        field.label,
        numberBox(value, set, { min: field.low, max: field.high, required: true }),
      );
    const crowded =
      options.length > MOST_KEYS || (field.options.length && fields.length > MOST_FIELDS_OF_KEYS);
    return crowded
      ? labelled(field.label, menu(options, value, set))
      : labelledKeys(field.label, options, [value], set);
  };
  return form(() => submit(values), fields.map(control), submitButton("Done"));
}
