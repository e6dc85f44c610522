import { existsSync, lstatSync, readdirSync, readlinkSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { MetierError } from "@metier/core";
import { isByproduct, isEval, isWithin, readSkillFiles } from "@metier/skills";
import type { FileWrite } from "@metier/store";
import { foldersUp } from "../folders/folders.ts";
import { inRealFolder, locationOf, realPath } from "../folders/places.ts";
import { differing } from "../history/diff.ts";
import type { Intent } from "./intent.ts";

/** The writes and deletions for one skill's files. A write follows the skill's link; a removal only unlinks. */
export function skillWrites(intent: Intent): FileWrite[] {
  const { state, skill } = intent;
  const location = inRealFolder(locationOf(skill));
  if (unlinkedBy(intent) !== undefined) return [{ path: location, content: null }];
  const link = relinkedBy(intent);
  if (link !== undefined) return [{ path: location, content: { link } }];

  const changes = differing(state.files, intent.files);
  const unkept = state.problems.find(({ rule }) => rule === "too-large");
  if (unkept)
    throw new MetierError(
      "too-large",
      `History cannot keep ${skill.id} whole, so it is left alone. ${unkept.message}`,
    );
  if (skill.shape !== "card") return folderWrites(intent, realPath(location));
  if (intent.files.length > 1)
    throw new MetierError("bad-path", `${skill.id} is a single file, and can have no others beside it.`);
  if (changes.length > 0 && !state.present && lstatSync(location, { throwIfNoEntry: false }))
    throw notOwn(location);
  return changes.map(({ after }) => ({ path: realPath(location), content: after ?? null }));
}

/** Where the skill's link points, if this intent takes away only that link. */
export function unlinkedBy({ state, skill, removed }: Intent): string | undefined {
  const location = locationOf(skill);
  return removed && state.present && isLink(location) ? readlinkSync(location) : undefined;
}

/** Restores a removed link as a link, if its target still has the same files. */
function relinkedBy({ state, skill, files, details }: Intent): string | undefined {
  const link = state.versions.at(-1)?.details.unlinked;
  const location = inRealFolder(locationOf(skill));
  if (link === undefined || details?.restored === undefined || existsSync(location)) return undefined;
  const target = resolve(dirname(location), link);
  const path = skill.shape === "card" ? target : join(target, basename(skill.path));
  const there = readSkillFiles({ ...skill, path }).files;
  const named =
    skill.shape === "card" ? there.map((file) => ({ ...file, path: basename(skill.path) })) : there;
  return differing(named, files).length === 0 ? link : undefined;
}

function folderWrites({ state, skill, files }: Intent, folder: string): FileWrite[] {
  const writes = new Map<string, FileWrite["content"]>(
    differing(state.files, files).map(({ path, after }) => [join(folder, path), after ?? null]),
  );
  const touched = [...writes.keys()];
  const linkAbove = (path: string) => foldersUp(path, folder).findLast(isLink);
  const owned = state.files.map(({ path }) => join(folder, path));
  const ownNames = new Set(owned.map((path) => path.toLowerCase()));
  for (const path of touched) {
    if (ownNames.has(path.toLowerCase())) continue;
    const isTaken = !linkAbove(dirname(path)) && existsOtherThanFolder(path);
    if (isTaken || belongsToAnother(path, folder, skill)) throw notOwn(path);
  }

  // A link within the skill shows one file under two names. Once either changes, each gets a copy of its own.
  for (const link of new Set(owned.flatMap((path) => linkAbove(path) ?? []))) {
    const target = realPath(link);
    if (!touched.some((path) => isWithin(path, link) || isWithin(path, target))) continue;
    const content = writes.get(link);
    for (const path of touched) if (isWithin(path, link)) writes.delete(path);
    if (content && !isWithin(target, folder)) writes.set(target, content);
    else {
      writes.set(link, null);
      for (const file of files)
        if (isWithin(join(folder, file.path), link)) writes.set(join(folder, file.path), file);
    }
  }
  return [...writes].map(([path, content]) => ({ path, content, pruneTo: content ? undefined : folder }));
}

/** Members and byproducts are in no version of this skill, so a change may not reach into them. */
function belongsToAnother(path: string, folder: string, skill: Intent["skill"]): boolean {
  const steps = foldersUp(path, folder).slice(0, -1);
  const isSkillFile = (name: string) => name.toLowerCase() === "skill.md";
  const isMember = (step: string) => statOf(step)?.isDirectory() && readdirSync(step).some(isSkillFile);
  if (steps.some((step) => isByproduct(basename(step)))) return true;
  // A SKILL.md among the eval files is a fixture.
  if (isEval({ path: relative(folder, path) })) return false;
  if (steps.some(isMember)) return true;
  if (steps.length > 1) return isSkillFile(basename(path));
  const isRival = skill.shape === "domain" ? /\.md$/i.test(path) : isSkillFile(basename(path));
  return isRival && basename(path) !== basename(skill.path);
}

function existsOtherThanFolder(path: string): boolean {
  return statOf(path)?.isDirectory() === false;
}

function isLink(path: string): boolean {
  return statOf(path)?.isSymbolicLink() ?? false;
}

function statOf(path: string): ReturnType<typeof lstatSync> {
  try {
    return lstatSync(path);
  } catch {
    return undefined;
  }
}

function notOwn(path: string): MetierError {
  return new MetierError(
    "bad-path",
    `${path} cannot be one of this skill's own files: it is a member's, is in a place that no version keeps (.git, node_modules, .venv, a cache), or is there but cannot be read. Use another path.`,
  );
}
