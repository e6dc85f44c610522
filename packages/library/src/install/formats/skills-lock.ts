import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, posix, relative, resolve } from "node:path";
import * as z from "zod";
import { parseJson } from "./json.ts";

/** What the `skills` command calls a project's lock file, and a user's. */
export const SKILLS_LOCK = /^(?:skills-lock|\.skill-lock)\.json$/;

/** An entry of a skills-lock.json. It names no commit, only a hash of the skill's folder. */
export interface ForeignPin {
  name: string;
  /** As a person would type it. */
  source: string;
  ref?: string;
  subpath?: string;
  hash?: string;
}

const text = z.string().nullish();
const ENTRY = z.object({
  source: z.string(),
  sourceType: text,
  sourceUrl: text,
  ref: text,
  skillPath: text,
  computedHash: text,
});
const LOCK = z.object({ skills: z.record(z.string(), ENTRY) });

export function readSkillsLock(file: string): ForeignPin[] {
  return Object.entries(parseJson(readFileSync(file), LOCK, file).skills).map(([name, entry]) => ({
    name,
    source: sourceOf(entry, dirname(file)),
    ref: entry.ref || undefined,
    subpath: entry.skillPath
      ? posix.dirname(entry.skillPath.replaceAll("\\", "/")).replace(/^\.$/, "")
      : undefined,
    hash: entry.computedHash?.toLowerCase() || undefined,
  }));
}

function sourceOf({ source, sourceType, sourceUrl }: z.infer<typeof ENTRY>, folder: string): string {
  if (sourceType === "local") return resolve(folder, source);
  if (sourceType === "node_modules") return resolve(folder, "node_modules", source);
  if (sourceUrl) return sourceUrl;
  if (/^\w+:\/\/|^[\w.-]+@/.test(source)) return source;
  if (sourceType === "well-known") return `https://${source}`;
  return sourceType === "gitlab" ? `https://gitlab.com/${source}.git` : `github:${source}`;
}

/** Whether a folder has a pin's hash: SHA-256 over each file's path and bytes, in the order of their paths. */
export function hasHash(folder: string, hash: string): boolean {
  const files = filesIn(folder)
    .map((file) => ({ path: relative(folder, file), bytes: readFileSync(file) }))
    .sort((a, b) => a.path.localeCompare(b.path, "en"));
  // The pin may have been made from a checkout on Windows, or from a copy, which leaves out metadata.json.
  const variants = [files, files.filter(({ path }) => posix.basename(path) !== "metadata.json")];
  return variants.some((variant) =>
    [(bytes: Buffer) => bytes, withWindowsLines].some((convert) => {
      const sum = createHash("sha256");
      for (const { path, bytes } of variant) sum.update(path).update(convert(bytes));
      return sum.digest("hex") === hash;
    }),
  );
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isFile()) return path;
    return entry.isDirectory() && entry.name !== ".git" && entry.name !== "node_modules" ? filesIn(path) : [];
  });
}

function withWindowsLines(bytes: Buffer): Buffer {
  return bytes.includes(0)
    ? bytes
    : Buffer.from(bytes.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
}
