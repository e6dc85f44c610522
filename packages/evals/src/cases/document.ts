import { readFileSync, statSync } from "node:fs";
import { MetierError } from "@metier/core";
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import * as z from "zod";

const MAX_BYTES = 4 * 1024 * 1024;

/** The way to a value inside a document. */
export type Location = readonly (string | number)[];

/** An eval file's JSON, comments and trailing commas allowed, which can name the line of any value. */
export class EvalDocument {
  readonly path: string;
  readonly value: unknown;
  readonly text: string;
  readonly #tree: Node;

  constructor(path: string, bytes: Uint8Array) {
    this.path = path;
    this.text = decode(path, bytes);
    if (this.text.trimStart().startsWith("```"))
      throw brokenFile(path, "the JSON is inside a Markdown fence. Remove the ``` lines.");
    const errors: ParseError[] = [];
    const tree = parseOrRefuse(path, this.text, errors);
    if (errors[0] && this.text.trim()) {
      const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
      throw this.#errorAt(errors[0].offset, `this is not JSON (${cause.toLowerCase()}). Mend that line.`);
    }
    if (!tree) throw brokenFile(path, "the file is empty. Add cases, or delete it.");
    this.#tree = tree;
    this.#refuseRepeatedKeys(tree);
    this.value = getNodeValue(tree);
  }

  static read(path: string): EvalDocument {
    return new EvalDocument(path, readEvalFile(path));
  }

  /** Checks the value of the field `key` of the item at `at`. `label` names the item in the error. */
  parse<T>(schema: z.ZodType<T>, value: unknown, at: Location, label: string, key: Location): T {
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    const [issue] = parsed.error.issues;
    const path = [...key, ...(issue?.path.filter((part) => typeof part !== "symbol") ?? [])];
    const field = path.length ? `, ${z.core.toDotPath(path)}` : "";
    throw this.error([...at, ...path], `${label}${field}: ${issue?.message}`);
  }

  /** An error on the line of the value at `at`, or of the nearest one around it. */
  error(at: Location, message: string): MetierError {
    const node = findNodeAtLocation(this.#tree, [...at]);
    return node ? this.#errorAt(node.offset, message) : this.error(at.slice(0, -1), message);
  }

  #errorAt(offset: number, message: string): MetierError {
    return brokenFile(`${this.path}:${this.text.slice(0, offset).split(/\r\n?|\n/).length}`, message);
  }

  #refuseRepeatedKeys(node: Node): void {
    const seen = new Set<unknown>();
    for (const child of node.children ?? []) {
      const key: unknown = child.type === "property" ? child.children?.[0]?.value : child;
      if (seen.has(key))
        throw this.#errorAt(child.offset, `"${key}" appears twice in one object. Give each its own.`);
      seen.add(key);
      this.#refuseRepeatedKeys(child);
    }
  }
}

/** An eval file's bytes. Throws `broken-evals` if it is too large, or no regular file. */
export function readEvalFile(path: string): Buffer {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MAX_BYTES)
    throw brokenFile(path, "an eval file must be a regular file of at most 4 MiB. Put inputs in `files`.");
  return readFileSync(path);
}

/** One spelling for `expected_output`, `expectedOutput` and `Expected Output`. */
export function plainKey(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, "");
}

function decode(path: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw brokenFile(path, "the file is not UTF-8. Save it as UTF-8.");
  }
}

function parseOrRefuse(path: string, text: string, errors: ParseError[]): Node | undefined {
  try {
    return parseTree(text, errors, { allowTrailingComma: true });
  } catch {
    throw brokenFile(path, "the JSON is nested too deeply to read. Flatten it.");
  }
}

function brokenFile(where: string, message: string): MetierError {
  return new MetierError("broken-evals", `${where}: ${message}`);
}
