import { rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "@metier/core";
import { FileAccess } from "../workspace/file-access.ts";
import { entriesOf, isWithin, selfAndAncestors } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Change, type ChangeLog, digestOf } from "./change-log.ts";
import { readBytes, readText, replaceFile } from "./contents.ts";
import { diffOf } from "./diff.ts";
import type { Undone } from "./file-changes.ts";

/** Puts back what the last turn replaced, wherever a file is still as that turn left it. */
export function undoLastTurn(log: ChangeLog, workspace: Workspace): Undone {
  const undone: Undone = { restored: [], skipped: [] };
  const changes = log.changes();
  const turn = changes.at(-1)?.turn;
  if (turn === undefined) return undone;
  const access = new FileAccess(workspace);
  // Latest first, so that a folder is empty by the time the file that it was made for goes.
  for (const { first, last } of byFile(changes.filter((change) => change.turn === turn)).reverse()) {
    const path = access.show(first.path);
    const problem = restore(log, access, first, last);
    const copy = first.before && log.fileOf(first.before);
    if (problem) undone.skipped.unshift({ path, reason: problem + (copy ? `; its copy is ${copy}` : "") });
    else undone.restored.unshift(path);
  }
  log.markUndone(turn);
  return undone;
}

/** Each changed file, from before its first change to what is on the disk now. */
export function diffOfChanges(log: ChangeLog, workspace: Workspace): string {
  const access = new FileAccess(workspace);
  const diffs = byFile(log.changes()).flatMap(({ first }) => {
    const name = access.show(first.path);
    try {
      const [before, now] = [first.before && log.text(first.before), readText(access.readable(first.path))];
      return before === now ? [] : [diffOf(name, before, now).text];
    } catch (error) {
      return [`${name} cannot be compared: ${messageOf(error)}`];
    }
  });
  return diffs.join("\n");
}

/** Returns why not, if the file was left as it is. */
function restore(log: ChangeLog, access: FileAccess, first: Change, last: Change): string | undefined {
  try {
    const place = access.writable(first.path);
    if (place.real !== first.path) return "was replaced by a link since";
    const bytes = readBytes(place);
    const now = bytes && digestOf(bytes);
    if (now === first.before) return undefined;
    if (now !== last.after) return `was ${now ? "changed" : "deleted"} since`;
    if (last.before !== first.before) return "was also changed by something else during the turn";
    if (first.before) replaceFile(place.real, log.text(first.before));
    else remove(first);
    return undefined;
  } catch (error) {
    return `could not be restored: ${messageOf(error).replace(/\.$/, "")}`;
  }
}

function remove({ path, madeFolder }: Change): void {
  rmSync(path);
  for (const folder of selfAndAncestors(dirname(path)))
    if (madeFolder && isWithin(folder, madeFolder) && entriesOf(folder).length === 0) rmdirSync(folder);
}

function byFile(changes: Change[]): { first: Change; last: Change }[] {
  const files = new Map<string, { first: Change; last: Change }>();
  for (const last of changes) files.set(last.path, { first: files.get(last.path)?.first ?? last, last });
  return [...files.values()];
}
