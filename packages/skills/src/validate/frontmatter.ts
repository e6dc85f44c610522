import { isMap, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { PROSE_KEYS } from "../format/keys.ts";
import { quote, type Report, UnloadableError } from "../format/problem.ts";
import { checkLength, isRecord, isTooDeep, jsonOf } from "../format/yaml.ts";

/** A file as a strict reader sees it. */
export interface StrictFile {
  /** Every scalar as text. Absent if the YAML is invalid. */
  fields?: Record<string, unknown>;
  lineOf(key: string): number;
  body: string;
  bodyLine: number;
}

/** Reads the frontmatter strictly: fences where the standard puts them, and valid YAML. */
export function strictFrontmatter(text: string, report: Report): StrictFile {
  if (!/^---[ \t]*(?:\n|$)/.test(text)) {
    const message =
      "The file does not start with frontmatter. Make --- its first line, then name, description and another ---.";
    throw new UnloadableError("no-frontmatter", 1, message);
  }
  const closing = /\n---[ \t]*(?:\n|$)/.exec(text);
  if (!closing) {
    throw new UnloadableError(
      "unclosed-frontmatter",
      1,
      "The frontmatter is never closed. End it with ---, unindented.",
    );
  }
  // The opening fence is YAML's own start of a document, and keeps the line numbers true.
  const source = text.slice(0, closing.index + 1);
  checkLength(source);
  if (isTooDeep(source))
    throw new UnloadableError("invalid-yaml", 1, "The frontmatter is nested too deeply. Flatten it.");
  const lineCounter = new LineCounter();
  const document = parseDocument(source, {
    schema: "failsafe",
    uniqueKeys: false,
    prettyErrors: false,
    lineCounter,
    logLevel: "error",
  });
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const lines = new Map<string, number>();
  const file: StrictFile = {
    lineOf: (key) => lines.get(key) ?? 1,
    body: text.slice(closing.index + closing[0].length),
    bodyLine: source.split("\n").length,
  };
  const invalid = (offset: number | undefined, cause: string): StrictFile => {
    const message = `The frontmatter is not valid YAML (${cause}). Put the value in quotes, and indent its further lines with spaces.`;
    report("error", "invalid-yaml", lineAt(offset), message);
    return file;
  };

  const fault = document.errors[0] ?? document.warnings[0];
  if (fault) return invalid(fault.pos[0], fault.message.slice(0, 200));
  const fields = jsonOf(document, 2);
  if (fields === undefined)
    return invalid(source.search(/\s\*/) + 1, "a value that starts with * is an alias");
  if (fields && !isRecord(fields))
    return invalid(source.indexOf("\n") + 1, "it should be lines of key: value");

  visit(document, {
    Map(_, map) {
      const seen = new Set<string>();
      for (const { key } of map.items) {
        const line = lineAt(isScalar(key) ? key.range?.[0] : 0);
        if (seen.has(String(key))) {
          report("error", "duplicate-key", line, `${quote(String(key))} is given twice. Delete one of them.`);
        }
        seen.add(String(key));
        if (map === document.contents) lines.set(String(key), line);
      }
    },
  });
  for (const { key, value } of isMap(document.contents) ? document.contents.items : []) {
    if (!PROSE_KEYS.has(String(key)) || !isScalar(value) || value.type !== "PLAIN") continue;
    if (!/^[ \t]+#/.test(source.slice(value.range[1]))) continue;
    const message = `YAML takes the # in ${quote(String(key))} for a comment, and cuts the value there. Put the value in quotes.`;
    report("warning", "hash-in-value", lineAt(value.range[1]), message);
  }
  return { ...file, fields: isRecord(fields) ? fields : {} };
}
