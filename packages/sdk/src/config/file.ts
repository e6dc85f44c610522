import { isUtf8 } from "node:buffer";
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { MetierError, messageOf } from "@metier/core";
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { removeForeignKey } from "./foreign-keys.ts";
import { layerSchema, type PathBase } from "./schema.ts";
import type { SettingsLayer } from "./settings.ts";

const MAX_BYTES = 256 * 1024;

/** A settings file's text; none if there is no file. */
export function readSettingsText(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return "";
  if (!stats.isFile() || stats.size > MAX_BYTES) throw wrong(file, "must be a plain file of at most 256 KiB");
  const bytes = readFileSync(file);
  if (!isUtf8(bytes) || bytes.includes(0)) throw wrong(file, "is not UTF-8 text. Save it as UTF-8");
  return new TextDecoder().decode(bytes);
}

/**
 * Reads settings as people type them, or throws an error that names the file, the line and the key. An MCP server's
 * block is often pasted from another client, so a key there that is no setting only goes to `onIgnored`.
 */
export function parseSettings(
  text: string,
  file: string,
  base: PathBase,
  onIgnored: (message: string, key: string) => void = () => {},
): SettingsLayer {
  if (!text.trim()) return {};
  const lineCounter = new LineCounter();
  const document = readDocument(text, file, lineCounter);
  const placeOf = (path: PropertyKey[]): string => {
    const offset = offsetOf(document, path);
    return offset === undefined ? file : `${file}:${lineCounter.linePos(offset).line}`;
  };
  const schema = layerSchema(base);
  const values = plainValues(document, file);
  const first = schema.safeParse(values);
  const foreign = (first.error?.issues ?? []).flatMap((issue) =>
    issue.code === "unrecognized_keys" && issue.path[0] === "mcpServers"
      ? issue.keys.map((key) => [...issue.path, key])
      : [],
  );
  for (const path of foreign) {
    const key = path.join(".");
    onIgnored(`${placeOf(path)}: ${key} ${removeForeignKey(values, path)}.`, key);
  }
  const parsed = foreign.length > 0 ? schema.safeParse(values) : first;
  if (parsed.success) return parsed.data;

  const problems = parsed.error.issues.map((issue) => {
    const path = issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    const key = path.filter((part) => typeof part === "string").join(".");
    return `${placeOf(path)}: ${key || "the file"} ${issue.message.replace(/\.$/, "")}.`;
  });
  throw new MetierError("bad-setting", problems.join("\n"));
}

/** Sets one key, or removes it when `value` is undefined, keeping the file's comments. A wrong value writes nothing. */
export async function writeSetting(
  file: string,
  base: PathBase,
  path: string[],
  value: unknown,
): Promise<void> {
  const before = readSettingsText(file);
  const document = readDocument(before, file);
  plainValues(document, file);
  for (let depth = 1; depth < path.length; depth++) {
    const parent = path.slice(0, depth);
    if (document.hasIn(parent) && !isMap(document.getIn(parent, true))) document.deleteIn(parent);
  }
  if (!isMap(document.contents)) document.contents = document.createNode({ version: "1" });
  if (value !== undefined)
    document.setIn(path, document.createNode(JSON.parse(JSON.stringify(value), asTyped)));
  else if (document.hasIn(path)) document.deleteIn(path);

  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  const setting = path.join(".");
  parseSettings(text, file, base, (_, ignored) => {
    if (`${setting}.`.startsWith(`${ignored}.`)) throw wrong(file, `${ignored} is not a setting`);
  });
  const { default: writeFileAtomic } = await import("write-file-atomic");
  mkdirSync(dirname(file), { recursive: true });
  await writeFileAtomic(file, before.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
}

function readDocument(text: string, file: string, lineCounter = new LineCounter()): Document {
  if (/^ *\t[ \t]*[^\s#]/m.test(text) && /^\t* [ \t]*[^\s#]/m.test(text))
    throw wrong(file, "is indented with both tabs and spaces, so its nesting is unclear. Use spaces alone");
  // Editors and web pages leave tabs and no-break spaces where YAML wants spaces.
  const spaced = text
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00a0", " ")
    .replace(/^[ \t]+/gm, (indent) => indent.replaceAll("\t", "  "));
  const document: Document = parseDocument(spaced, { schema: "failsafe", lineCounter, prettyErrors: false });
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) {
    const { line } = lineCounter.linePos(problem.pos[0]);
    const key = /[\w.-]+(?=\s*:)/.exec(spaced.split("\n")[line - 1] ?? "")?.[0];
    const cause =
      problem.code === "DUPLICATE_KEY" ? "is given twice. Keep one" : `is not valid YAML: ${problem.message}`;
    throw wrong(`${file}:${line}`, `${key ?? "this line"} ${cause}`);
  }
  nestDottedKeys(document, file);
  return document;
}

// The manual writes `skills.bundled: false`, so people do too.
function nestDottedKeys(document: Document, file: string): void {
  const root = document.contents;
  if (!isMap(root)) return;
  for (const { key, value } of [...root.items]) {
    const path = isScalar(key) ? String(key.value).split(".") : [];
    if (path.length < 2) continue;
    root.delete(key);
    try {
      if (document.hasIn(path)) throw new Error("is given twice");
      document.setIn(path, value);
    } catch (cause) {
      throw wrong(file, `${path.join(".")} clashes with another line. Keep one`, cause);
    }
  }
}

function plainValues(document: Document, file: string): unknown {
  const copy = document.clone();
  // A key with nothing after it is a setting that is not set.
  visit(copy, {
    Pair: (_, { value }) =>
      value === null ||
      (isScalar(value) && value.type === "PLAIN" && /^(?:~|null|)$/.test(String(value.value)))
        ? visit.REMOVE
        : undefined,
  });
  try {
    return copy.toJS() || {};
  } catch (error) {
    throw wrong(file, `is not valid YAML: ${messageOf(error)}`, error);
  }
}

function offsetOf(document: Document, path: PropertyKey[]): number | undefined {
  const parent = document.getIn(path.slice(0, -1), true);
  const pair = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1));
  const node = pair ? [pair.key, pair.value].find((part) => isNode(part) && part.range) : parent;
  return isNode(node) ? node.range?.[0] : undefined;
}

function asTyped(_key: string, value: unknown): unknown {
  return typeof value === "object" ? value : String(value);
}

function wrong(place: string, problem: string, cause?: unknown): MetierError {
  return new MetierError("bad-setting", `${place}: ${problem}.`, { cause });
}
