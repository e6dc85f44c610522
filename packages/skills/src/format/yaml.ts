import { type Document, Lexer, Parser, parseDocument, visit } from "yaml";
import { UnloadableError } from "./problem.ts";
import { MAX_BYTES } from "./text.ts";

const MAX_ALIASES = 100;
const MAX_FRONTMATTER = 64_000;
const MAX_DEPTH = 200;

/** Refuses frontmatter that is too long to parse: dense YAML takes hundreds of times its size in memory. */
export function checkLength(frontmatter: string): void {
  if (frontmatter.length <= MAX_FRONTMATTER) return;
  const message = `The frontmatter has ${frontmatter.length} characters, and the limit is ${MAX_FRONTMATTER}. Move the detail into the body.`;
  throw new UnloadableError("too-large", 1, message);
}

/** Whether reading this could overflow the stack, which now and then aborts the process where it should throw. */
export function isTooDeep(source: string): boolean {
  if (source.length <= MAX_DEPTH) return false;
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source)) {
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MAX_DEPTH) return true;
  }
  return false;
}

/** What strict YAML makes of a text, as plain JSON; undefined if it is rejected or uses an unknown tag or alias. */
export function strictValue(source: string, line: number): unknown {
  if (isTooDeep(source)) return undefined;
  // The check for unique keys takes quadratic time.
  const document = parseDocument(source, {
    uniqueKeys: false,
    prettyErrors: false,
    merge: true,
    logLevel: "error",
  });
  if (document.errors.length > 0 || document.warnings.length > 0) return undefined;
  return jsonOf(document, line);
}

/** A document as plain JSON, or undefined if an alias names nothing. Refuses aliases that multiply. */
export function jsonOf(document: Document, line: number): unknown {
  const anchors = new Set<string | undefined>();
  const aliases: boolean[] = [];
  visit(document, {
    Alias: (_, alias) => void aliases.push(anchors.has(alias.source)),
    Value: (_, node) => void anchors.add(node.anchor),
    Scalar(_, scalar) {
      anchors.add(scalar.anchor);
      if (typeof scalar.value === "number") scalar.value = numberAsWritten(scalar.source ?? "");
    },
  });
  if (aliases.includes(false)) return undefined;
  try {
    if (aliases.length <= MAX_ALIASES) return boundedCopy(document.toJS({ maxAliasCount: MAX_ALIASES }));
  } catch {
    if (aliases.length === 0) return undefined;
  }
  const message = "The frontmatter's YAML aliases expand too far to be read safely. Write the values out.";
  throw new UnloadableError("alias-bomb", line, message);
}

/** A number, unless that would change how it is written: version 1.10 is not version 1.1. */
export function numberAsWritten(text: string): number | string {
  const number = Number(text);
  return Number.isFinite(number) && String(number) === text ? number : text;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Throws on a value that holds itself, or that is far larger than any file could spell out. */
function boundedCopy(value: unknown): unknown {
  let room = 4 * MAX_BYTES;
  const json = JSON.stringify(value, (key, part) => {
    room -= 1 + key.length + (typeof part === "string" ? part.length : 0);
    if (room < 0) throw new RangeError("too large");
    return part;
  });
  return JSON.parse(json);
}
