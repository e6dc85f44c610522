import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { APIS } from "../index.ts";
import { ask, ok, picky, serve } from "../server.fixture.ts";
import { repairParameters } from "./repair.ts";
import { simplifyParameters } from "./simplify.ts";

const tool = (name, parameters) => ({ name, description: "Does.", parameters });
const object = (properties, more) => ({ type: "object", properties, ...more });
const toolsIn = ({ body }) => body.tools.map((each) => each.function ?? each);
const schemasIn = (request) => toolsIn(request).map((each) => each.parameters ?? each.input_schema);
const STRING = { type: "string" };
const LIST = { type: "array", items: {} };

describe.each(APIS)("%s", (api) => {
  it("gets schemas that are repaired at every depth", async () => {
    const server = await serve(ok);
    const loose = (list, more) =>
      object(
        {
          a: { anyOf: [list, object({ b: { type: "array", items: list } })] },
          c: { type: "object", additionalProperties: list, ...more },
        },
        { $defs: { d: list } },
      );
    await ask(server[api](), { tools: [tool("t", loose({ type: "array" }, { propertyNames: STRING }))] });
    expect(schemasIn(server.requests[0])).toEqual([loose(LIST)]);
  });

  it("loses, with one warning each, only the tools that it refuses even when simplified", async () => {
    const complaint = (request) => {
      const index = toolsIn(request).findIndex((each) => /bad|lookahead/.test(JSON.stringify(each)));
      if (index < 0) return false;
      return api === "anthropic"
        ? `tools.${index}.custom.input_schema: JSON schema is invalid.`
        : `Invalid schema for function '${toolsIn(request)[index].name}': no.`;
    };
    const server = await serve(picky(complaint));
    const rich = object({ a: { ...STRING, format: "uri" } });
    const bad = Array.from({ length: 8 }, (_, index) => tool(`bad_${index}`, rich));
    const tools = [
      ...bad,
      tool("fine", rich),
      tool("odd", object({ a: { ...STRING, pattern: "lookahead" } })),
    ];
    const model = server[api]();
    const warnings = (await ask(model, { tools })).events.filter(({ type }) => type === "warning");
    expect(warnings).toMatchObject(
      bad.map(({ name }) => ({ code: "tool-dropped", message: expect.stringContaining(`tool ${name},`) })),
    );
    server.requests.length = 0;
    expect((await ask(model, { tools })).events).not.toContainEqual(
      expect.objectContaining({ type: "warning" }),
    );
    expect(server.requests.map(schemasIn)).toEqual([[rich, object({ a: STRING })]]);
  });
});

it.each([
  [
    "Gemini",
    `Invalid JSON payload received. Unknown name "const" at 'tools[0].function_declarations[1].parameters.properties[0].value': Cannot find field.`,
  ],
  ["llama.cpp", "JSON schema conversion failed: Unrecognized schema"],
])("%s gets a schema in the keywords that it knows", async (_, complaint) => {
  const server = await serve(picky(({ raw }) => raw.includes('"const"') && complaint));
  const node = object({ next: { $ref: "#/$defs/node" } });
  const parameters = object(
    {
      kind: { const: "a" },
      size: { type: ["integer", "null"], enum: [1, 2] },
      either: { type: ["string", "number"] },
      tree: { allOf: [{ $ref: "#/$defs/node" }], description: "A tree." },
      any: { type: "array" },
    },
    { $defs: { node }, required: ["kind"], additionalProperties: false },
  );
  await ask(server.openai(), { tools: [tool("first", {}), tool("second", parameters)] });
  expect(schemasIn(server.requests[1])[1]).toEqual(
    object(
      {
        kind: { type: "string", enum: ["a"] },
        size: { type: "integer", description: "One of [1,2]." },
        either: { anyOf: [STRING, { type: "number" }] },
        tree: object({ next: object({}) }, { description: "A tree." }),
        any: { type: "array", items: STRING },
      },
      { required: ["kind"] },
    ),
  );
});

it("keeps a tool when the model's own call did not fit its schema", async () => {
  const server = await serve(
    picky(() => "tool call validation failed: parameters for tool read did not match schema"),
  );
  await expect(ask(server.openai(), { tools: [tool("read", {})] })).rejects.toThrow("rejected the request");
  expect(server.requests).toHaveLength(1);
});

it.each([
  ["no properties", {}, object({})],
  [
    "alternatives at the top",
    { oneOf: [object({ a: STRING }, { required: ["a"] }), object({ b: STRING })] },
    object({ a: STRING, b: STRING }),
  ],
  [
    "a reference at the top",
    { $ref: "#/$defs/a", $defs: { a: object({ b: STRING }) } },
    object({ b: STRING }, { $defs: { a: object({ b: STRING }) } }),
  ],
  [
    "a tuple",
    object({ a: { type: "array", items: [STRING] } }),
    object({ a: { type: "array", items: { anyOf: [STRING] } } }),
  ],
  [
    "a list that may be null",
    object({ a: { type: ["array", "null"] } }),
    object({ a: { type: ["array", "null"], items: {} } }),
  ],
  [
    "other languages' types",
    object({ a: { type: "int" }, b: { type: "any" }, c: "str" }),
    object({ a: { type: "integer" }, b: {}, c: STRING }),
  ],
  [
    "nulls",
    object({ a: { description: null, default: null } }, { required: null }),
    object({ a: { default: null } }),
  ],
  [
    "required in the wrong place",
    object({ a: { ...STRING, required: true } }, { required: ["gone"] }),
    object({ a: STRING }, { required: ["a"] }),
  ],
  [
    "an empty list for properties",
    object({ a: { properties: [], required: ["gone"] } }),
    object({ a: { properties: {} } }),
  ],
  [
    "properties named as keywords",
    object({ propertyNames: STRING, properties: { type: "array" } }),
    object({ propertyNames: STRING, properties: LIST }),
  ],
  [
    "a default that looks like a schema",
    object({ a: { default: { type: "array" } } }),
    object({ a: { default: { type: "array" } } }),
  ],
])("a schema with %s is repaired", (_, given, repaired) => {
  expect(repairParameters(given)).toEqual(repaired);
});

it("any schema becomes an object whose lists all have items, and a second repair changes nothing", () => {
  const keyword = fc.constantFrom(
    "type",
    "items",
    "properties",
    "anyOf",
    "allOf",
    "$ref",
    "$defs",
    "required",
    "a",
  );
  const { fields } = fc.letrec((tie) => ({
    fields: fc.dictionary(keyword, tie("value"), { maxKeys: 4, noNullPrototype: true }),
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("array", "object", "a", "#", "#/$defs/a", true, null, 1),
      tie("fields"),
      fc.array(tie("value"), { maxLength: 2 }),
    ),
  }));
  const check = (schema) => {
    if ([schema.type].flat().includes("array")) expect(schema.items).toBeTypeOf("object");
    for (const child of [
      schema.items ?? [],
      schema.anyOf ?? [],
      Object.values(schema.properties ?? {}),
    ].flat())
      check(child);
  };
  fc.assert(
    fc.property(fields, (given) => {
      const repaired = repairParameters(given);
      expect(repairParameters(repaired)).toEqual(repaired);
      for (const schema of [repaired, simplifyParameters(repaired)]) {
        expect(schema).toMatchObject({ type: "object", properties: {} });
        check(schema);
      }
    }),
    { numRuns: 300 },
  );
});
