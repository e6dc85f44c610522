import { type Fields, fieldsOf, isFields, listOf, textOf } from "../json.ts";

/** Deeper than any real schema. What lies below is left open. */
export const MAX_DEPTH = 32;

/** Keywords that some provider refuses, and that tell a model next to nothing. The tool still checks its input. */
const DROPPED = ["$schema", "$id", "$comment", "propertyNames", "additionalItems"];
const HOLD_SCHEMAS_BY_NAME = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];
const HOLD_LISTS = ["anyOf", "oneOf", "allOf", "prefixItems"];
const HOLD_ONE = ["items", "not", "if", "then", "else", "contains"];
const HOLD_ONE_OR_BOOLEAN = ["additionalProperties", "unevaluatedProperties", "unevaluatedItems"];
const TYPES = Object.entries({
  string: /^str/i,
  integer: /^(?:int|long)/i,
  number: /^(?:number|float|double)/i,
  boolean: /^bool/i,
  array: /^(?:array|list)/i,
  object: /^(?:object|dict|map)/i,
  null: /^null/i,
});

/**
 * A tool's parameters as valid JSON Schema that providers take: an object at the top, with no alternatives there.
 * The alternatives' properties become optional ones.
 */
export function repairParameters(parameters: Fields): Fields {
  const { $ref, ...own } = parameters;
  const {
    anyOf,
    oneOf,
    allOf,
    not: _not,
    enum: _enum,
    ...rest
  } = { ...resolveRef($ref, parameters), ...own };
  const resolved = (list: unknown) =>
    listOf(list).map((part) => ({ ...resolveRef(part.$ref, parameters), ...part }));
  const [always, optional] = [[...resolved(allOf), rest], [anyOf, oneOf].flatMap(resolved)];
  const properties = [...optional, ...always].flatMap((part) => Object.entries(fieldsOf(part.properties)));
  const required = always.flatMap((part) => part.required ?? []);
  const merged = { ...rest, type: "object", properties: Object.fromEntries(properties) };
  return repair(required.length > 0 ? { ...merged, required } : merged, 0);
}

/** The part of `root` that a reference such as `#/$defs/Item` points to; empty if there is none. */
export function resolveRef(ref: unknown, root: Fields): Fields {
  const [start, ...path] = textOf(ref).split("/");
  const step = (node: unknown, name: string): unknown =>
    Reflect.get(Object(node), name.replaceAll("~1", "/").replaceAll("~0", "~"));
  return start === "#" ? fieldsOf(path.reduce(step, root)) : {};
}

function repair(given: unknown, depth: number): Fields {
  // `{"name": "string"}` is a common shorthand, and `true` means any value.
  const source = typeof given === "string" ? { type: given } : depth > MAX_DEPTH ? {} : fieldsOf(given);
  const inner = (child: unknown): Fields => repair(child, depth + 1);
  const entries = Object.entries(source).flatMap(([key, value]): [string, unknown][] => {
    if (DROPPED.includes(key) || (value === null && key !== "default" && key !== "const")) return [];
    if (HOLD_SCHEMAS_BY_NAME.includes(key)) return [[key, mapValues(fieldsOf(value), inner)]];
    if (HOLD_LISTS.includes(key))
      return Array.isArray(value) && value.length > 0 ? [[key, value.map(inner)]] : [];
    // A list of `items` is the older way to write a tuple.
    if (key === "items" && Array.isArray(value)) return [[key, inner({ anyOf: value })]];
    if (HOLD_ONE.includes(key) || (HOLD_ONE_OR_BOOLEAN.includes(key) && isFields(value)))
      return [[key, inner(value)]];
    if (key === "type") return typeEntry(value);
    if (key === "required") return [];
    // Draft 4 marks a bound as exclusive with a boolean.
    return /^exclusiveM/.test(key) && typeof value !== "number" ? [] : [[key, value]];
  });
  const schema: Fields = Object.fromEntries(entries);
  if ([schema.type].flat().includes("array")) schema.items ??= {};
  const required = requiredIn(source);
  return required.length > 0 ? { ...schema, required } : schema;
}

function typeEntry(given: unknown): [string, unknown][] {
  const types = [given].flat().map((name) => TYPES.find(([, words]) => words.test(String(name)))?.[0]);
  if (types.length === 0 || types.includes(undefined)) return [];
  return [["type", Array.isArray(given) ? [...new Set(types)] : types[0]]];
}

/** Draft 3 marks a property itself as required. Gemini refuses a name that is not among the properties. */
function requiredIn(schema: Fields): string[] {
  const listed = [schema.required].flat().filter((name) => typeof name === "string");
  if (schema.properties === undefined || schema.properties === null) return [...new Set(listed)];
  const properties = fieldsOf(schema.properties);
  const marked = Object.keys(properties).filter((name) => fieldsOf(properties[name]).required === true);
  return [...new Set([...listed.filter((name) => Object.hasOwn(properties, name)), ...marked])];
}

export function mapValues(fields: Fields, change: (value: unknown) => Fields): Fields {
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, change(value)]));
}
