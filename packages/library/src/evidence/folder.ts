import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { contentDigest, type Diagnostic, isWithin, readSkillFiles } from "@metier/skills";
import type { Folders } from "../folders/folders.ts";
import { locationOf, realPath, type SkillPlace, userFolders } from "../folders/places.ts";
import { type Evidence, NO_EVIDENCE, parseEvidence, type RecordedVerdict } from "./format.ts";

const MAX_BYTES = 1024 * 1024;
const FILE_NAME = /^(.*)\.[\da-f]{8}\.json$/s;
const FAULTS = {
  conflict:
    "has a merge conflict, so its skill counts as a trial. Resolve it, or promote or revert the skill, which writes the file anew.",
  newer:
    "was written by a newer Metier, so its skill counts as a trial, and cannot be changed. Update Metier.",
  unreadable:
    "cannot be read, so its skill counts as a trial, and cannot be changed. Restore it from git, or delete it.",
};

/** One file of `.metier/evidence`. */
export interface EvidenceFile extends Evidence {
  path: string;
}

/** A project's `.metier/evidence` at one moment. A skill is given by its location. */
export interface EvidenceFolder {
  /** The skill's file, whether or not there is one. Undefined for a skill that is not the project's to share. */
  placeOf(location: string): { path: string; skill: string } | undefined;
  /** The skill's own file. A skill that was moved or copied has that of its namesake, if that lists its content. */
  find(location: string, content?: () => string): EvidenceFile | undefined;
  /** The files that cannot be believed. */
  problems(): Diagnostic[];
}

export function openEvidence(folders: Folders): EvidenceFolder {
  const { projectRoot, home } = folders;
  const folder = realPath(join(projectRoot, ".metier", "evidence"));
  // A host with storage of its own writes no state into a project, and what a link leads out to is in no commit.
  const isShared = home !== undefined && isWithin(folder, projectRoot);
  const names =
    isShared && statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  const bySkillName = new Map<string, string[]>();
  for (const name of names) {
    const skillName = FILE_NAME.exec(name.normalize())?.[1];
    if (skillName) bySkillName.set(skillName, [...(bySkillName.get(skillName) ?? []), join(folder, name)]);
  }
  const files = new Map<string, EvidenceFile>();
  const read = (path: string): EvidenceFile => {
    const file = files.get(path) ?? { ...readEvidence(path), path };
    files.set(path, file);
    return file;
  };
  const usersOwn = userFolders(folders);

  const placeOf: EvidenceFolder["placeOf"] = (location) => {
    if (!isShared || !isWithin(location, projectRoot) || usersOwn.some((own) => isWithin(location, own)))
      return undefined;
    const skill = relative(projectRoot, location).replaceAll(sep, "/").normalize() || ".";
    const hash = createHash("sha256").update(skill).digest("hex").slice(0, 8);
    return { skill, path: join(folder, `${nameAt(location)}.${hash}.json`) };
  };
  // The project's own folder has another name in each clone.
  const nameAt = (location: string) =>
    location === projectRoot ? "root" : [...basename(location).normalize()].slice(0, 48).join("");

  return {
    placeOf,
    find(location, content) {
      const namesakes = bySkillName.size > 0 ? bySkillName.get(nameAt(location)) : undefined;
      const place = namesakes && placeOf(location);
      if (!place) return undefined;
      const own = namesakes.find((path) => path.normalize() === place.path.normalize());
      if (own) return read(own);
      const digest = content?.();
      return digest ? namesakes.map(read).find(({ contents }) => contents.has(digest)) : undefined;
    },
    problems: () => [...bySkillName.values()].flat().flatMap((path) => problemOf(read(path)) ?? []),
  };
}

export function recordedVerdicts(
  folders: Folders,
  skill: SkillPlace,
): { path?: string; verdicts: RecordedVerdict[]; problem?: string } {
  const file = openEvidence(folders).find(locationOf(skill), () =>
    contentDigest(readSkillFiles(skill).files),
  );
  const problem = file && problemOf(file);
  if (problem) return { path: problem.path, verdicts: [], problem: `${problem.path}: ${problem.message}` };
  return { path: file?.path, verdicts: [...(file?.verdicts ?? [])] };
}

export function problemOf({ path, fault }: EvidenceFile): Diagnostic | undefined {
  return (
    fault && {
      code: `evidence-${fault}`,
      severity: "warning",
      path,
      message: `This evidence file ${FAULTS[fault]}`,
    }
  );
}

function readEvidence(path: string): Evidence {
  try {
    const stats = lstatSync(path);
    if (stats.isFile() && stats.size <= MAX_BYTES)
      return parseEvidence(new TextDecoder().decode(readFileSync(path)));
  } catch {
    // It is as good as any other file that cannot be read.
  }
  return { ...NO_EVIDENCE, fault: "unreadable" };
}
