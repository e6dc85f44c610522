import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { codeOf, StoreError } from "./error.ts";

/** What should be at `path`: a file, a link, or nothing. The folders above it must not be links. */
export interface FileWrite {
  path: string;
  content: { bytes: Uint8Array; executable: boolean } | { link: string } | null;
  /** On a deletion, folders that are left empty are removed too, up to and including this one. */
  pruneTo?: string;
  /** Recovery leaves this write in place if a person has edited a file that a later write made. */
  staysWithEdits?: boolean;
}

/** What is at a path. */
export type Entry =
  | { kind: "nothing" }
  | { kind: "folder" }
  | { kind: "link"; target: string }
  | { kind: "file"; sha256: string };

/** A change that the file system makes in one call, and that another can undo. */
export interface Step {
  path: string;
  before: Entry;
  after: Entry;
  staysWithEdits?: boolean;
}

const NOTHING: Entry = { kind: "nothing" };

export function entryAt(path: string): Entry {
  try {
    const stats = lstatSync(path);
    if (stats.isDirectory()) return { kind: "folder" };
    if (stats.isSymbolicLink()) return { kind: "link", target: readlinkSync(path) };
    if (stats.isFile()) return fileEntry(readFileSync(path));
    throw pathBlockedError(path);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(codeOf(error))) return NOTHING;
    throw error;
  }
}

/** Turns the writes into steps, without running any: deletions, emptied folders, new folders, then files. */
export function planSteps(writes: readonly FileWrite[]): Step[] {
  const steps: Step[] = [];
  const planned = new Map<string, Entry>();
  // Below a folder that is yet to be made there is nothing, whatever a link of that name shows today.
  const current = (path: string): Entry =>
    planned.get(path) ?? (foldersAbove(path).some((folder) => planned.has(folder)) ? NOTHING : entryAt(path));
  const add = (path: string, after: Entry, replaces: Entry["kind"][]): void => {
    const before = current(path);
    if (before.kind !== "nothing" && !replaces.includes(before.kind)) throw pathBlockedError(path);
    if (before.kind !== "nothing" || after.kind !== "nothing") steps.push({ path, before, after });
    planned.set(path, after);
  };

  for (const { path, content } of writes) if (!content) add(path, NOTHING, ["file", "link"]);
  const needed = new Set(writes.flatMap(({ path, content }) => (content ? foldersAbove(path) : [])));
  for (const folder of foldersToPrune(writes)) {
    if (needed.has(folder) || current(folder).kind !== "folder") continue;
    if (readdirSync(folder).every((name) => planned.has(join(folder, name))))
      add(folder, NOTHING, ["folder"]);
  }
  for (const folder of needed) if (current(folder).kind !== "folder") add(folder, { kind: "folder" }, []);
  for (const { path, content } of writes) {
    if (content)
      add(path, "link" in content ? { kind: "link", target: content.link } : fileEntry(content.bytes), [
        "file",
        "link",
      ]);
  }
  const staying = new Set(writes.flatMap(({ path, staysWithEdits }) => (staysWithEdits ? path : [])));
  return steps.map((step) => (staying.has(step.path) ? { ...step, staysWithEdits: true } : step));
}

/** Deepest first. */
function foldersToPrune(writes: readonly FileWrite[]): string[] {
  const folders = writes.flatMap(({ path, pruneTo }) =>
    pruneTo ? foldersAbove(path).filter((folder) => (folder + sep).startsWith(pruneTo + sep)) : [],
  );
  return [...new Set(folders)].sort((a, b) => b.length - a.length);
}

/** Outermost first. */
function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [...foldersAbove(parent), parent];
}

function fileEntry(bytes: Uint8Array): Entry {
  return { kind: "file", sha256: createHash("sha256").update(bytes).digest("hex") };
}

function pathBlockedError(path: string): StoreError {
  return new StoreError("in-the-way", `${path} is in the way of this change. Move it, and try again.`);
}
