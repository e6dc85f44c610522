import { isObject } from "./json.ts";

type Schema = Record<string, unknown>;

/**
 * A tool's input schema in the form that providers take. They refuse the whole request over one tool that lacks
 * `properties` or has alternatives at its top, so alternatives become optional properties. The server still checks.
 */
export function parametersOf(schema: Schema): Schema & { type: "object" } {
  const { $schema: _schema, not: _not, enum: _enum, anyOf, oneOf, allOf, ...rest } = schema;
  const branches = [anyOf, oneOf, allOf].flat().filter(isObject);
  const properties = [...branches, schema].flatMap((part) =>
    isObject(part.properties) ? Object.entries(part.properties) : [],
  );
  return { ...rest, type: "object", properties: Object.fromEntries(properties) };
}
