import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MetierError, messageOf } from "@metier/core";
import type { LockEntry } from "@metier/skills";
import type { FileWrite } from "@metier/store";
import * as z from "zod";
import type { Folders } from "../folders/folders.ts";
import type { OwnScope } from "../folders/places.ts";
import { inRealFolder, stateFolder } from "../folders/places.ts";

const FORMAT = 1;

/** A scope's lock file, whether or not there is one. */
export function lockFilePath(folders: Folders, scope: OwnScope): string {
  return join(stateFolder(folders, scope), "skills.lock.json");
}

/** The installed skills of a scope, by id. Fields that this release does not know are kept. */
export function readLock(folders: Folders, scope: OwnScope): Record<string, LockEntry> {
  const path = lockFilePath(folders, scope);
  try {
    const text = existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : "";
    // With no prototype, a skill may be called "constructor".
    return Object.assign(Object.create(null), text.trim() ? parse(text) : {});
  } catch (error) {
    throw new MetierError("bad-lock-file", `${path} cannot be used: ${messageOf(error)}`, { cause: error });
  }
}

/** The write that gives these ids these entries, or none. Keys are sorted, so that the file merges well. */
export function lockWrite(
  folders: Folders,
  scope: OwnScope,
  entries: ReadonlyMap<string, LockEntry | undefined>,
): FileWrite {
  const skills = { ...readLock(folders, scope), ...Object.fromEntries(entries) };
  const bytes = Buffer.from(`${JSON.stringify({ version: FORMAT, skills: sorted(skills) }, null, 2)}\n`);
  return { path: inRealFolder(lockFilePath(folders, scope)), content: { bytes, executable: false } };
}

export function isSameEntry(a: LockEntry | undefined, b: LockEntry | undefined): boolean {
  return JSON.stringify(sorted(a)) === JSON.stringify(sorted(b));
}

function parse(text: string): Record<string, LockEntry> {
  if (/^<{7} /m.test(text)) throw new Error("it has a merge conflict. Resolve that first.");
  const optional = z.string().optional();
  const entry = z.looseObject({
    source: z.string(),
    ref: optional,
    subpath: optional,
    commit: optional,
    folder: optional,
    digest: z.string(),
    accepted: optional,
    links: z.array(z.string()).optional(),
  });
  const version = z.literal(FORMAT, "this Metier reads version 1 only; a later one needs a newer Metier");
  const parsed = z.object({ version, skills: z.record(z.string(), entry) }).safeParse(parseJson(text));
  if (parsed.success) return parsed.data.skills;
  const [issue] = parsed.error.issues;
  throw new Error(`${issue?.path.join(".")}: ${issue?.message}. Mend it, or restore it from git.`);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the file, which in a stranger's project may be a link to anything.
    throw new Error("it is not valid JSON. Mend it, or restore it from git.");
  }
}

function sorted(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, inner]) => [key, sorted(inner)]));
}
