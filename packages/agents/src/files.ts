import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { sep } from "node:path";
import type { z } from "zod";

/** A folder's entries, or none if it cannot be listed. */
export function entriesOf(folder: string): Dirent[] {
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

/** A path with its links resolved, or as it is if nothing is there. */
export function realPath(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}

/** Whether a path is a folder, or a link to one. */
export function isFolder(path: string): boolean {
  return attempt(() => statSync(path).isDirectory()) ?? false;
}

/** Whether an absolute path is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** A file's text, or nothing if it cannot be read. */
export function readText(path: string): string | undefined {
  // A project can link one to a device, which would never end.
  const isFile = (): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  return attempt(() => (isFile() ? new TextDecoder().decode(readFileSync(path)) : undefined));
}

/** Another program's file, or nothing if it is missing or has another shape. That program reports its own faults. */
export function readData<Data>(
  path: string,
  schema: z.ZodType<Data>,
  parse: (text: string) => unknown = JSON.parse,
): Data | undefined {
  return schema.safeParse(attempt(() => parse(readText(path) ?? ""))).data;
}

/** The fields of a JSON file, or none if it is missing or holds something else. */
export function readFields(path: string): Readonly<Record<string, unknown>> {
  const text = readText(path);
  return fieldsOf(text && parseJson(text));
}

/** The texts in a value that is one text or a list of them. */
export function textsIn(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === "string");
}

/** A line of JSON, or nothing if it is something else. */
export function parseJson(line: string): unknown {
  return attempt(() => JSON.parse(line));
}

/** A value as an object with fields, empty if it is anything else. */
export function fieldsOf(value: unknown): Readonly<Record<string, unknown>> {
  return isObject(value) ? value : {};
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
