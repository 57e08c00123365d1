// A form from a JSON Schema as pydantic writes it, so that a new game needs no page of its own.

import { el } from "../controls/view.js";
import {
  button,
  capital,
  fold,
  labelled,
  menu,
  note,
  numberBox,
  textBox,
  tick,
} from "../controls/widgets.js";

/** Follows a reference, and takes "or null" off an optional. */
function resolve(root, schema) {
  const { $ref, anyOf, ...own } = schema;
  if ($ref)
    return resolve(root, {
      ...root.$defs[$ref.split("/").pop()],
      title: undefined,
      description: undefined,
      ...own,
    });
  const kinds = anyOf?.filter((kind) => kind.type !== "null");
  if (kinds?.length === 1) return resolve(root, { ...kinds[0], ...own, optional: true });
  return "const" in own ? { ...own, enum: [own.const] } : own;
}

/** A value to start from. */
export function blank(root, unresolved) {
  const schema = resolve(root, unresolved);
  if ("default" in schema) return structuredClone(schema.default);
  if (schema.enum) return schema.enum[0];
  if (schema.properties) {
    return Object.fromEntries(
      Object.entries(schema.properties).map(([name, part]) => [name, blank(root, part)]),
    );
  }
  if (schema.type === "array")
    return Array.from({ length: schema.minItems ?? 0 }, (_, n) => blank(root, itemOf(schema, n)));
  return (
    { string: "", boolean: false, object: {}, integer: schema.minimum ?? 0, number: schema.minimum ?? 0 }[
      schema.type
    ] ?? null
  );
}

const itemOf = (schema, place) => schema.prefixItems?.[place] ?? schema.items ?? {};

/** A title that pydantic made from the field's name has too many capitals. */
function titleOf(name, { title }) {
  const words = name.replaceAll("_", " ");
  return title && title !== words.replace(/\b\w/g, capital) ? title : capital(words);
}

function listForm(root, schema, items, set, label) {
  const item = (value, place) => {
    const part = resolve(root, itemOf(schema, place));
    const name = (typeof value?.name === "string" && value.name) || `No. ${place + 1}`;
    const setItem = (changed) => set(items.with(place, changed));
    const removable = items.length > (schema.minItems ?? 0);
    const remove =
      removable && button("Remove", () => set(items.toSpliced(place, 1)), { "aria-label": `Remove ${name}` });
    if (!part.properties) return el("div.item", {}, control(root, part, value, setItem, name), remove);
    return fold(
      name,
      fields(root, part, value, (key, changed) => setItem({ ...value, [key]: changed })),
      remove,
    );
  };
  const add = () => set([...items, blank(root, itemOf(schema, items.length))]);
  const roomy = items.length < (schema.maxItems ?? Infinity);
  return [items.map(item), roomy && button("Add another", add, { "aria-label": `Add another to ${label}` })];
}

function tableForm(root, schema, table, set, label) {
  const entries = Object.entries(table);
  const part = schema.additionalProperties === true ? {} : schema.additionalProperties;
  const put = (place, ...entry) => set(Object.fromEntries(entries.toSpliced(place, 1, ...entry)));
  return [
    entries.map(([key, value], place) => [
      el(
        "div.item",
        {},
        labelled(
          `Name ${place + 1}`,
          textBox(key, (name) => put(place, [name, value])),
        ),
        button("Remove", () => put(place), { "aria-label": `Remove ${key}` }),
      ),
      control(root, resolve(root, part), value, (changed) => put(place, [key, changed]), key || "Its value"),
    ]),
    button("Add another", () => set({ ...table, "": blank(root, part) }), {
      "aria-label": `Add another to ${label}`,
    }),
  ];
}

function group(root, schema, value, set, label) {
  if (value === null)
    return button(`Add: ${label}`, () =>
      set(blank(root, { type: schema.type, properties: schema.properties })),
    );
  const inside = [schema.description && note(schema.description)];
  if (schema.properties)
    inside.push(fields(root, schema, value, (key, changed) => set({ ...value, [key]: changed })));
  else inside.push((schema.type === "array" ? listForm : tableForm)(root, schema, value, set, label));
  if (schema.optional) inside.push(button(`Remove: ${label}`, () => set(null)));
  const asFold = schema.properties || (schema.maxItems && schema.minItems === schema.maxItems);
  return asFold ? fold(label, inside) : el("fieldset.stack", {}, el("legend", {}, label), inside);
}

/** For a kind that has no control of its own. Whatever is not JSON is taken as text. */
function anyBox(value, set) {
  const read = (text) => {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  };
  return textBox(typeof value === "string" ? value : JSON.stringify(value), (text) => set(read(text)));
}

function input(schema, value, set) {
  if (schema.enum) {
    const options = schema.enum.map((option) => [option, capital(String(option))]);
    return menu(schema.optional ? [[null, "None"], ...options] : options, value, set);
  }
  if (schema.type === "string") {
    return textBox(value, (text) => set(text || !schema.optional ? text : null), {
      maxlength: schema.maxLength,
    });
  }
  if (schema.type !== "integer" && schema.type !== "number") return anyBox(value, set);
  const [min, max] = [schema.minimum, schema.maximum];
  return numberBox(value, set, { min, max, whole: schema.type === "integer", required: !schema.optional });
}

function control(root, schema, value, set, label) {
  if (schema.type === "boolean") return tick(label, value, set, schema.description);
  if (schema.type === "object" || schema.type === "array") return group(root, schema, value, set, label);
  return labelled(label, input(schema, value, set), schema.description);
}

/** An object's fields. `only` picks some of them, and gives each a label (or null, for the schema's own). */
export function fields(root, unresolved, value, setField, only) {
  const { properties } = resolve(root, unresolved);
  return Object.keys(only ?? properties).map((name) => {
    const schema = resolve(root, properties[name]);
    const held = name in value ? value[name] : blank(root, properties[name]);
    return control(
      root,
      schema,
      held,
      (changed) => setField(name, changed),
      only?.[name] ?? titleOf(name, schema),
    );
  });
}
