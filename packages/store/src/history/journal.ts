import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { codeOf, StoreError, toStoreError } from "./error.ts";
import { type Entry, entryAt, type FileWrite, planSteps, type Step } from "./steps.ts";

const JOURNAL = "journal.json";
// A link, or a file from another file system, is made beside its place under this name, then renamed.
const TEMPORARY_NAME = ".metier-arriving";

/** Identifies a change, so that recovery can ask history whether it was committed. */
export interface Receipt {
  key: string;
  change: string;
  /** The project that it writes to, by which recovery finds that folder again after a move. */
  project?: { path: string; folder: string };
}

interface Journal {
  v: number;
  receipt: Receipt;
  steps: Step[];
}

/**
 * Makes all of the writes and then commits, or leaves everything as it was. Old and new files wait in `folder`
 * beside a journal, from which `recoverJournal` carries on if the process dies. Call both under one lock.
 */
export async function writeJournalled<T>(
  { folder, receipt, writes }: { folder: string; receipt: Receipt; writes: readonly FileWrite[] },
  commit: () => Promise<T>,
): Promise<T> {
  const steps = planSteps(writes);
  let result: T;
  try {
    withStoreErrors(folder, () => stage(folder, { v: 1, receipt, steps }, writes));
    for (const [index, { path, before, after }] of steps.entries())
      withStoreErrors(path, () => replace(path, before, after, join(folder, `${index}.new`)));
    result = await commit();
  } catch (error) {
    // If undoing fails too, the journal stays for the next start, and the first cause is the one to tell.
    await recoverJournal(folder, async () => false).catch(() => {});
    throw error;
  }
  discard(folder);
  return result;
}

/**
 * Undoes the change that a dead process left in `folder`, unless it was committed. Safe to interrupt and repeat.
 * `relocate` gives today's place of a path that has moved since.
 */
export async function recoverJournal(
  folder: string,
  isCommitted: (receipt: Receipt) => Promise<boolean>,
  relocate: (path: string) => string = (path) => path,
): Promise<void> {
  const journal = readJournal(folder);
  if (journal && !(await isCommitted(journal.receipt))) {
    let isEdited = false;
    for (const [index, saved] of [...journal.steps.entries()].reverse()) {
      if (isEdited && saved.staysWithEdits) continue;
      const step = { ...saved, path: relocate(saved.path) };
      withStoreErrors(step.path, () => undo(step, join(folder, `${index}.old`)));
      isEdited ||= step.after.kind === "file" && !isDeepStrictEqual(entryAt(step.path), step.before);
    }
  }
  discard(folder);
}

/** The receipt of the change that waits in `folder`, if one does. */
export function readReceipt(folder: string): Receipt | undefined {
  return readJournal(folder)?.receipt;
}

function readJournal(folder: string): Journal | undefined {
  const file = join(folder, JOURNAL);
  if (!fs.existsSync(file)) return undefined;
  const journal = parseJournal(fs.readFileSync(file, "utf8"));
  if (journal && journal.v > 1)
    throw new StoreError("newer-format", `${file} was left by a newer Metier. Run that one.`);
  if (journal?.receipt && Array.isArray(journal.steps)) return journal;
  throw new StoreError(
    "damaged-journal",
    `${file} is damaged, so the change that it records cannot be undone, and no other can be made. Look over the skill that you last changed: its earlier files are the *.old beside that one. Then delete ${folder}.`,
  );
}

function parseJournal(text: string): Journal | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function stage(folder: string, journal: Journal, writes: readonly FileWrite[]): void {
  const contents = new Map(writes.map(({ path, content }) => [path, content]));
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const [index, { path, before, after }] of journal.steps.entries()) {
    const content = after.kind === "file" && contents.get(path);
    if (before.kind === "file") fs.copyFileSync(path, join(folder, `${index}.old`));
    if (!content || !("bytes" in content)) continue;
    const staged = join(folder, `${index}.new`);
    fs.writeFileSync(staged, content.bytes, { flush: true });
    const mode = fs.statSync(before.kind === "file" ? path : staged).mode & 0o666;
    fs.chmodSync(staged, content.executable ? mode | ((mode & 0o444) >> 2) : mode);
  }
  fs.writeFileSync(join(folder, `${JOURNAL}.new`), JSON.stringify(journal), { flush: true });
  fs.renameSync(join(folder, `${JOURNAL}.new`), join(folder, JOURNAL));
}

function undo({ path, before, after }: Step, staged: string): void {
  const parent = dirname(path);
  if (entryAt(parent).kind !== "folder" || fs.realpathSync(parent) !== parent) return;
  if (entryAt(join(parent, TEMPORARY_NAME)).kind !== "nothing") fs.unlinkSync(join(parent, TEMPORARY_NAME));
  // Anything but the step's own result means that it never ran, or that a person has since put work there.
  if (!isDeepStrictEqual(entryAt(path), after)) return;
  if (after.kind === "folder" && fs.readdirSync(path).length > 0) return;
  if (before.kind !== "file" || fs.existsSync(staged)) replace(path, after, before, staged);
}

function replace(path: string, from: Entry, to: Entry, staged: string): void {
  if (to.kind === "file") move(staged, path);
  else if (to.kind === "folder") fs.mkdirSync(path);
  else if (to.kind === "link") createAtomically(path, (temporary) => fs.symlinkSync(to.target, temporary));
  else if (from.kind === "folder") fs.rmdirSync(path);
  else fs.unlinkSync(path);
}

function move(staged: string, path: string): void {
  try {
    fs.renameSync(staged, path);
  } catch (error) {
    if (codeOf(error) !== "EXDEV") throw error;
    createAtomically(path, (temporary) => fs.copyFileSync(staged, temporary, fs.constants.COPYFILE_EXCL));
  }
}

function createAtomically(path: string, create: (temporary: string) => void): void {
  const temporary = join(dirname(path), TEMPORARY_NAME);
  create(temporary);
  fs.renameSync(temporary, path);
}

function discard(folder: string): void {
  fs.rmSync(join(folder, JOURNAL), { force: true });
  fs.rmSync(folder, { recursive: true, force: true });
}

function withStoreErrors(path: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    throw toStoreError(error, path);
  }
}
