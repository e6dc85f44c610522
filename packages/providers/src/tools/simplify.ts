import { type Fields, fieldsOf, listOf, textOf } from "../json.ts";
import { MAX_DEPTH, mapValues, resolveRef } from "./repair.ts";

const BOUNDS = ["minimum", "maximum", "minItems", "maxItems"];
/** References can multiply a schema's size many times over. */
const MAX_REFERENCES = 200;

/**
 * A repaired schema in the few keywords that every provider knows, Gemini too. References are written out, and a
 * recursive one is left open.
 */
export function simplifyParameters(root: Fields): Fields {
  let references = 0;

  function simplify(given: Fields, within: unknown[]): Fields {
    if (within.length > MAX_DEPTH) return {};
    const { $ref, allOf, ...own } = given;
    if ($ref !== undefined) {
      const follow = !within.includes($ref) && references++ < MAX_REFERENCES;
      const target = resolveRef($ref, root);
      return simplify({ ...(follow ? target : { type: target.type }), ...own }, [...within, $ref]);
    }
    const inner = (child: unknown): Fields => simplify(fieldsOf(child), [...within, undefined]);
    return merge([...listOf(allOf).map(inner), plainKeywords(own, inner)]);
  }

  return simplify(root, ["#"]);
}

function merge(parts: Fields[]): Fields {
  const merged: Fields = Object.assign({}, ...parts);
  if (merged.properties) merged.properties = Object.assign({}, ...parts.map(({ properties }) => properties));
  if (merged.required) merged.required = [...new Set(parts.flatMap(({ required }) => required ?? []))];
  return merged;
}

function plainKeywords(schema: Fields, inner: (child: unknown) => Fields): Fields {
  const types = [schema.type ?? []].flat().filter((type) => type !== "null");
  const alternatives =
    types.length > 1
      ? types.map((type) => ({ ...schema, type, description: undefined }))
      : listOf(schema.anyOf ?? schema.oneOf).filter(({ type }) => type !== "null");
  const type = types.length > 1 ? undefined : (types[0] ?? (schema.properties ? "object" : undefined));
  const plain: Fields = type ? { type } : {};
  // Gemini takes a list of values only for strings, so others go into the description.
  const values = [schema.enum ?? schema.const ?? []].flat().filter((value) => value !== null);
  const areStrings = values.every((value) => typeof value === "string");
  if (values.length > 0 && areStrings) Object.assign(plain, { type: "string", enum: values });
  const description = [textOf(schema.description), areStrings ? "" : `One of ${JSON.stringify(values)}.`];
  if (description.some(Boolean)) plain.description = description.join(" ").trim();
  for (const key of BOUNDS) if (typeof schema[key] === "number") plain[key] = schema[key];
  if (type === "array") plain.items = withType(inner(schema.items));
  if (type === "object") plain.properties = mapValues(fieldsOf(schema.properties), inner);
  if (type === "object" && schema.properties && schema.required) plain.required = schema.required;
  if (type || alternatives.length === 0) return plain;
  return alternatives.length === 1
    ? { ...inner(alternatives[0]), ...plain }
    : { ...plain, anyOf: alternatives.map(inner) };
}

/** Gemini refuses a list whose items may be anything. */
function withType(items: Fields): Fields {
  return items.type || items.anyOf ? items : { ...items, type: "string" };
}
