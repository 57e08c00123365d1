// A form from a JSON Schema as pydantic writes it, so that a new game needs no page of its own.

import { el } from "./render.js";
import { faultsWithin } from "./request.js";
import { button, fold, labelled, menu, note, numberBox, textBox, tick, unlessFocused } from "./widgets.js";
import { capital } from "./words.js";

/** @import { Child } from "./render.js" */
/** @import { Fault } from "./request.js" */
/** @import { Options, Setter } from "./widgets.js" */

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {Record<string, Schema>} [$defs]
 * @property {Schema[]} [anyOf]
 * @property {string} [type]
 * @property {string} [title]
 * @property {string} [description]
 * @property {unknown} [default]
 * @property {unknown} [const]
 * @property {unknown[]} [enum]
 * @property {Record<string, Schema>} [properties]
 * @property {Schema | true} [additionalProperties]
 * @property {Schema} [items]
 * @property {Schema[]} [prefixItems]
 * @property {number} [minItems]
 * @property {number} [maxItems]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {number} [maxLength]
 * @property {boolean} [optional] Ours: it may be null.
 */
/** @typedef {any} FormValue Its shape is known only from its schema, as the page runs. */

/**
 * Follows a reference, and takes "or null" off an optional.
 * @param {Schema} root
 * @param {Schema} schema
 * @returns {Schema}
 */
function resolve(root, schema) {
  const { $ref, anyOf, ...own } = schema;
  if ($ref)
    return resolve(root, {
      ...root.$defs?.[$ref.replace("#/$defs/", "")],
      title: undefined,
      description: undefined,
      ...own,
    });
  const kinds = anyOf?.filter((kind) => kind.type !== "null");
  if (kinds?.length === 1) return resolve(root, { ...kinds[0], ...own, optional: true });
  return "const" in own ? { ...own, enum: [own.const] } : own;
}

/**
 * A value to start from.
 * @param {Schema} root
 * @param {Schema} unresolved
 * @returns {FormValue}
 */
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
  const least = schema.minimum ?? 0;
  return { string: "", boolean: false, object: {}, integer: least, number: least }[schema.type ?? ""] ?? null;
}

/**
 * What to do about a field's fault, if it has one.
 * @param {Fault[]} faults
 */
export const adviceView = ([fault]) => fault && el("b.fault", {}, capital(fault.advice).replace(/\.?$/, "."));

/** @param {Schema} schema @param {number} place */
const itemOf = (schema, place) => schema.prefixItems?.[place] ?? schema.items ?? {};

/**
 * A title that pydantic made from the field's name has too many capitals.
 * @param {string} name
 * @param {Schema} schema
 */
function titleOf(name, { title }) {
  const words = name.replaceAll("_", " ");
  return title && title !== words.replace(/\b\w/g, capital) ? title : capital(words);
}

/**
 * @param {Schema} root
 * @param {Schema} schema
 * @param {FormValue[]} items
 * @param {Setter<FormValue>} set
 * @param {string} label
 * @param {Fault[]} faults
 * @returns {Child}
 */
function listForm(root, schema, items, set, label, faults) {
  /** @param {FormValue} value @param {number} place */
  const item = (value, place) => {
    const part = resolve(root, itemOf(schema, place));
    const name = (typeof value?.name === "string" && value.name) || `No. ${place + 1}`;
    /** @type {Setter<FormValue>} */
    const setItem = (changed) => set(items.with(place, changed));
    const own = faultsWithin(faults, place);
    const removable = items.length > (schema.minItems ?? 0);
    const remove =
      removable && button("Remove", () => set(items.toSpliced(place, 1)), { "aria-label": `Remove ${name}` });
    if (!part.properties) return el("div.item", {}, control(root, part, value, setItem, name, own), remove);
    return fold(
      name,
      schemaFields(
        root,
        part,
        value,
        (key, changed) => setItem({ ...value, [key]: changed }),
        undefined,
        own,
      ),
      remove,
    );
  };
  const add = () => set([...items, blank(root, itemOf(schema, items.length))]);
  const roomy = items.length < (schema.maxItems ?? Infinity);
  return [items.map(item), roomy && button("Add another", add, { "aria-label": `Add another to ${label}` })];
}

/** @typedef {{ name: string, key?: string, value: FormValue }} TableRow `name` is as typed, and `key` as sent. */

/**
 * An object cannot hold a name twice, and it moves names that are numbers to the front.
 * @type {WeakMap<object, TableRow[]>}
 */
const typedRows = new WeakMap();

/**
 * A name stays with the row that had it first. Any other row of that name is numbered.
 * @param {TableRow[]} rows
 */
function withKeys(rows) {
  const taken = new Set(rows.filter(({ key, name }) => key === name).map(({ key }) => key));
  return rows.map((row) => {
    if (row.key === row.name) return row;
    let key = row.name;
    for (let n = 2; taken.has(key); n++) key = `${row.name} (${n})`.trim();
    taken.add(key);
    return { ...row, key };
  });
}

/**
 * @param {Schema} root
 * @param {Schema} schema
 * @param {FormValue} table
 * @param {Setter<FormValue>} set
 * @param {string} label
 * @returns {Child}
 */
function tableForm(root, schema, table, set, label) {
  /** @type {TableRow[]} */
  const rows =
    typedRows.get(table) ?? Object.entries(table).map(([key, value]) => ({ key, name: key, value }));
  const part = schema.additionalProperties === true ? {} : (schema.additionalProperties ?? {});
  /** @param {number} place @param {TableRow[]} row */
  const put = (place, ...row) => {
    const keyed = withKeys(rows.toSpliced(place, 1, ...row));
    const changed = Object.fromEntries(keyed.map(({ key, value }) => [key, value]));
    typedRows.set(changed, keyed);
    set(changed);
  };
  return [
    rows.map((row, place) => [
      el(
        "div.item",
        {},
        labelled(
          `Name ${place + 1}`,
          textBox(row.name, (name) => put(place, { name, value: row.value })),
          row.name &&
            row.key !== row.name &&
            el("b.fault", {}, `That name is taken, so this row is “${row.key}”.`),
        ),
        button("Remove", () => put(place), { "aria-label": `Remove ${row.key}` }),
      ),
      control(
        root,
        resolve(root, part),
        row.value,
        (value) => put(place, { ...row, value }),
        row.key || "Its value",
        [],
      ),
    ]),
    button("Add another", () => put(rows.length, { name: "", value: blank(root, part) }), {
      "aria-label": `Add another to ${label}`,
    }),
  ];
}

/**
 * @param {Schema} root
 * @param {Schema} schema
 * @param {FormValue} value
 * @param {Setter<FormValue>} set
 * @param {string} label
 * @param {Fault[]} faults
 */
function group(root, schema, value, set, label, faults) {
  if (value === null)
    return button(`Add: ${label}`, () =>
      set(blank(root, { type: schema.type, properties: schema.properties })),
    );
  /** @type {Child[]} */
  const inside = [schema.description && note(schema.description)];
  if (schema.properties)
    inside.push(
      schemaFields(
        root,
        schema,
        value,
        (key, changed) => set({ ...value, [key]: changed }),
        undefined,
        faults,
      ),
    );
  else if (schema.type === "array") inside.push(listForm(root, schema, value, set, label, faults));
  else inside.push(tableForm(root, schema, value, set, label));
  if (schema.optional) inside.push(button(`Remove: ${label}`, () => set(null)));
  const asFold = schema.properties || (schema.maxItems && schema.minItems === schema.maxItems);
  return asFold ? fold(label, inside) : el("fieldset.stack", {}, el("legend", {}, label), inside);
}

/**
 * For a kind that has no control of its own. Whatever is not JSON is taken as text.
 * @param {FormValue} value
 * @param {Setter<FormValue>} set
 */
function anyBox(value, set) {
  /** @param {string} text */
  const read = (text) => {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  };
  const ref = unlessFocused(typeof value === "string" ? value : JSON.stringify(value));
  return el("input", { type: "text", ref, onInput: ({ currentTarget }) => set(read(currentTarget.value)) });
}

/** @param {Schema} schema @param {FormValue} value @param {Setter<FormValue>} set */
function input(schema, value, set) {
  if (schema.enum) {
    /** @type {Options<unknown>} */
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

/**
 * @param {Schema} root
 * @param {Schema} schema
 * @param {FormValue} value
 * @param {Setter<FormValue>} set
 * @param {string} label
 * @param {Fault[]} faults
 * @returns {Child}
 */
function control(root, schema, value, set, label, faults) {
  if (schema.type === "boolean") return tick(label, value, set, schema.description);
  if (schema.type === "object" || schema.type === "array")
    return group(root, schema, value, set, label, faults);
  return labelled(label, input(schema, value, set), adviceView(faults) || schema.description);
}

/**
 * An object's fields. `only` picks some of them, and gives each a label (or null, for the schema's own).
 * @param {Schema} root
 * @param {Schema} unresolved
 * @param {FormValue} value
 * @param {(name: string, value: FormValue) => unknown} setField
 * @param {Record<string, string | null>} [only]
 * @param {Fault[]} [faults] Each is shown beside its field.
 * @returns {Child[]}
 */
export function schemaFields(root, unresolved, value, setField, only, faults = []) {
  const { properties = {} } = resolve(root, unresolved);
  return Object.keys(only ?? properties).map((name) => {
    const schema = resolve(root, properties[name]);
    const held = name in value ? value[name] : blank(root, properties[name]);
    return control(
      root,
      schema,
      held,
      (changed) => setField(name, changed),
      only?.[name] ?? titleOf(name, schema),
      faultsWithin(faults, name),
    );
  });
}
