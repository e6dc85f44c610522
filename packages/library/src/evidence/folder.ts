import { createHash } from "node:crypto";
import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { contentDigest, type Diagnostic, isWithin, readSkillFiles } from "@metier/skills";
import type { Folders } from "../folders/folders.ts";
import { locationOf, realPath, type SkillPlace, userFolders } from "../folders/places.ts";
import { type Evidence, NO_EVIDENCE, parseEvidence, type RecordedVerdict } from "./format.ts";

const MAX_BYTES = 1024 * 1024;
const MAX_NAME = 48;
const FAULTS = {
  conflict:
    "has a merge conflict, so its skill counts as a trial. Leave the file as it is, and promote or revert the skill: that writes it anew, with the records of both sides.",
  newer:
    "was written by a newer Metier, so its skill counts as a trial, and cannot be changed. Update Metier.",
  unreadable:
    "cannot be read, so its skill counts as a trial, and cannot be changed. Restore it from git, or delete it.",
};
const ORPHAN =
  'The trial that this evidence file records is gone. If you renamed it, it counts as your own, promoted skill until you put its new id under "id" here. If you deleted it, delete this file.';

/** One file of `.metier/evidence`. */
export interface EvidenceFile extends Evidence {
  path: string;
}

/** A project's `.metier/evidence` at one moment. */
export interface EvidenceFolder {
  readonly isEmpty: boolean;
  /** Where a skill's file is or would be, and the skill's path in it. Undefined for a skill outside the project. */
  fileFor(skill: SkillPlace): { path: string; skill: string } | undefined;
  /** The skill's own file. Given the `content` of a skill that has none, the file of the one it was moved or copied from. */
  find(skill: SkillPlace, content?: () => string): EvidenceFile | undefined;
  /** The files that cannot be believed, and the trials that none of `skills` is known as. */
  problems(skills: readonly SkillPlace[]): Diagnostic[];
}

export function openEvidence(folders: Folders): EvidenceFolder {
  const { projectRoot, home } = folders;
  const folder = realPath(join(projectRoot, ".metier", "evidence"));
  // A host with storage of its own writes no state into a project, and what a link leads out to is in no commit.
  const isShared = home !== undefined && isWithin(folder, projectRoot);
  const hasFiles = isShared && statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  const names = hasFiles ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  const paths = new Map(names.map((name) => [name.normalize(), join(folder, name)]));
  const files = new Map<string, EvidenceFile>();
  const read = (path: string): EvidenceFile => {
    const file = files.get(path) ?? { ...readEvidence(path), path };
    files.set(path, file);
    return file;
  };
  let all: EvidenceFile[] | undefined;
  const readAll = () => (all ??= [...paths.values()].map(read));
  const usersOwn = userFolders(folders);

  const fileFor: EvidenceFolder["fileFor"] = (place) => {
    const location = locationOf(place);
    if (!isShared || !isWithin(location, projectRoot) || usersOwn.some((own) => isWithin(location, own)))
      return undefined;
    const skill = relative(projectRoot, location).replaceAll(sep, "/").normalize() || ".";
    const name = skill === "." ? "root" : [...basename(skill)].slice(0, MAX_NAME).join("");
    const hash = createHash("sha256").update(skill).digest("hex").slice(0, 8);
    return { skill, path: join(folder, `${name}.${hash}.json`) };
  };

  return {
    isEmpty: paths.size === 0,
    fileFor,
    find(skill, content) {
      const place = paths.size > 0 ? fileFor(skill) : undefined;
      const own = place && paths.get(basename(place.path));
      if (own) return read(own);
      const namesakes = place && content ? readAll().filter(({ id }) => id === skill.id) : [];
      return namesakes.find((file) => isOrphan(folders, file) || file.contents.has(content?.() ?? ""));
    },
    problems: (skills) =>
      readAll().flatMap((file) => {
        const isAstray =
          [...file.contents.values()].includes("trial") &&
          isOrphan(folders, file) &&
          !skills.some(({ id }) => id === file.id);
        return (
          problemOf(file) ??
          (isAstray ? { code: "evidence-orphan", severity: "warning", path: file.path, message: ORPHAN } : [])
        );
      }),
  };
}

/** Whether nothing is left where the file says that its skill is. */
export function isOrphan({ projectRoot }: Folders, { skill }: Evidence): boolean {
  return !existsSync(join(projectRoot, skill));
}

export function recordedVerdicts(
  folders: Folders,
  skill: SkillPlace,
): { path?: string; verdicts: RecordedVerdict[]; problem?: string } {
  const file = openEvidence(folders).find(skill, () => contentDigest(readSkillFiles(skill).files));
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
  const unreadable: Evidence = { ...NO_EVIDENCE, fault: "unreadable" };
  try {
    const stats = lstatSync(path);
    const isFit = stats.isFile() && stats.size <= MAX_BYTES;
    return isFit ? parseEvidence(new TextDecoder().decode(readFileSync(path))) : unreadable;
  } catch {
    return unreadable;
  }
}
