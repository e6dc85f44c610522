import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { MetierError } from "@metier/core";
import {
  type Diagnostic,
  type Finding,
  findSkills,
  isWithin,
  readSkillFile,
  readSkillFiles,
  type Skill,
  slugOf,
} from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import { foldersUp } from "../folders/folders.ts";
import { locationOf } from "../folders/places.ts";
import { printable } from "../printable.ts";
import { isStrictYaml } from "./normalise.ts";
import { pluginNotes, withPluginFiles } from "./plugin-files.ts";
import { rootEvals } from "./root-evals.ts";
import { submoduleNotices } from "./submodules.ts";
import type { Origin } from "./types.ts";

/** A source's files on disk, for as long as it takes to read them. */
export interface SourceTree {
  origin: Origin;
  /** A folder, or a lone local file. */
  root: string;
  subpath: string;
  submodules: string[];
  /** What could not be fetched. */
  diagnostics?: Diagnostic[];
}

/** A skill as its source has it, held in memory. */
export interface SourceSkill {
  name: string;
  description: string;
  origin: Origin;
  subpath: string;
  /** A member's folder, from its parent's. */
  folder: string;
  /** Whether it is a folder's or a domain's, and so makes sense without its parent. */
  standsAlone: boolean;
  /** Its own files, and those of its plugin that it names. The main one is named SKILL.md. */
  files: TreeFile[];
  /** Without its plugin's files, if it has any: as version 0.1 installed and pinned it. */
  bareFiles?: TreeFile[];
  /** What of its plugin stays behind. */
  notes: string[];
  strictYaml: boolean;
  problems: Finding[];
  members: SourceSkill[];
}

/** The top-level skills at one place in a source, in order of precedence. */
export interface Contents {
  skills: SourceSkill[];
  diagnostics: Diagnostic[];
}

const MAX_BYTES = 512 * 1024 * 1024;
const LFS_POINTER = Buffer.from("version https://git-lfs.");

/** Reads the skills at or below `subpath`, or only the top-level ones called `name`. No link may leave the tree. */
export function readContents(tree: SourceTree, subpath: string, name?: string): Contents {
  const start = join(tree.root, subpath);
  const confineTo = realpathSync(tree.root);
  if (!isWithin(start, tree.root) || (existsSync(start) && !isWithin(realpathSync(start), confineTo)))
    throw new MetierError("bad-source", `${printable(subpath)} leads out of ${tree.origin.source}.`);
  if (!existsSync(start))
    return {
      skills: [],
      diagnostics: submoduleNotices(
        tree.root,
        tree.submodules.filter((path) => isWithin(subpath, path)),
      ),
    };

  const found = statSync(confineTo).isFile() ? loneFile(tree.root) : findSkills(start, { confineTo });
  const byFolder = new Map(found.skills.map((skill) => [locationOf(skill), skill]));
  const parentOf = (skill: Skill) =>
    foldersUp(dirname(locationOf(skill))).flatMap((folder) => byFolder.get(folder) ?? [])[0];
  const parents = new Map(found.skills.map((skill) => [skill, skill.parent ? parentOf(skill) : undefined]));
  let bytes = 0;

  function read(skill: Skill, parent?: Skill): SourceSkill {
    const own = readOne(tree, skill, parent);
    bytes += own.files.reduce((sum, file) => sum + file.bytes.length, 0);
    if (bytes > MAX_BYTES)
      throw new MetierError("too-large", "The skills there hold more than 512 MiB. Name one skill's folder.");
    const members = found.skills
      .filter((each) => parents.get(each) === skill)
      .map((each) => read(each, skill));
    return withMembers(own, members);
  }

  const wanted = found.skills.filter((skill) => !parents.get(skill) && (!name || nameOf(skill) === name));
  const diagnostics = found.diagnostics
    .filter(({ severity, path }) => severity !== "info" && !found.skills.some((skill) => skill.path === path))
    .map((diagnostic) => ({ ...diagnostic, path: relative(tree.root, diagnostic.path) || basename(start) }));
  const unclaimed = tree.submodules.filter(
    (path) =>
      isWithin(join(tree.root, path), start) &&
      !foldersUp(join(tree.root, path)).some((folder) => byFolder.has(folder)),
  );
  return {
    skills: wanted.map((skill) => read(skill)),
    diagnostics: [...diagnostics, ...submoduleNotices(tree.root, unclaimed)],
  };
}

/** A file that is named by itself comes by itself: a SKILL.md in Downloads does not own that folder. */
function loneFile(path: string): { skills: Skill[]; diagnostics: Diagnostic[] } {
  if (!/\.md$/i.test(path)) return { skills: [], diagnostics: [] };
  const { metadata, diagnostics } = readSkillFile(path);
  const stem = basename(path).replace(/\.md$/i, "");
  const id = slugOf(metadata?.name ?? "") || (/^skill$/i.test(stem) ? basename(dirname(path)) : stem);
  return { skills: metadata ? [{ ...metadata, id, path, scope: "extra", shape: "card" }] : [], diagnostics };
}

function readOne(tree: SourceTree, skill: Skill, parent?: Skill): SourceSkill {
  const { files: own, problems } = readSkillFiles(skill, { within: realpathSync(tree.root) });
  const name = nameOf(skill);
  const brought = own.some(({ path }) => path === "evals/evals.json")
    ? []
    : rootEvals(tree.root, locationOf(skill), [name, basename(locationOf(skill))]);
  const files = [...own, ...brought.filter(({ path }) => !own.some((file) => file.path === path))];
  const subpath = relative(tree.root, locationOf(skill));
  const folder = parent && skill.shape !== "card" ? relative(locationOf(parent), locationOf(skill)) : name;
  const absent = [
    ...tree.submodules
      .filter((path) => isWithin(path, subpath))
      .map((path) => notFetched(relative(subpath, path), "a git submodule")),
    ...files
      .filter(({ bytes }) => LFS_POINTER.equals(bytes.subarray(0, LFS_POINTER.length)))
      .map(({ path }) => notFetched(path, "kept in Git LFS")),
  ];
  const bareFiles = files.flatMap((file) => {
    if (file.path === basename(skill.path)) return { ...file, path: "SKILL.md" };
    return file.path.toLowerCase() === "skill.md" ? [] : file;
  });
  const whole = withPluginFiles(tree.root, locationOf(skill), bareFiles);
  return {
    name,
    description: skill.description,
    origin: tree.origin,
    subpath,
    folder,
    standsAlone: skill.shape !== "card" || !parent,
    files: whole ?? bareFiles,
    bareFiles: whole && bareFiles,
    notes: pluginNotes(tree.root, locationOf(skill)),
    strictYaml: isStrictYaml(skill.path),
    problems: [
      ...problems.map((problem) =>
        problem.file === basename(skill.path) ? problem : leavingLinkOut(problem),
      ),
      ...absent,
    ],
    members: [],
  };
}

/** A domain's card becomes a folder. If the domain had a folder of that name, its files are now the member's. */
function withMembers(own: SourceSkill, members: SourceSkill[]): SourceSkill {
  const below = (file: TreeFile, { folder }: SourceSkill) => file.path.startsWith(`${folder}/`);
  const isOwn = (file: TreeFile) => !members.some((member) => below(file, member));
  return {
    ...own,
    files: own.files.filter(isOwn),
    bareFiles: own.bareFiles?.filter(isOwn),
    members: members.map((member) => {
      const adopted = own.files.filter((file) => below(file, member));
      const moved = adopted.map((file) => ({ ...file, path: relative(member.folder, file.path) }));
      return { ...member, files: [...member.files, ...moved], bareFiles: member.bareFiles?.concat(moved) };
    }),
  };
}

function nameOf({ id }: Skill): string {
  return slugOf(basename(id)) || "skill";
}

/** The link is not among the files, so the skill is safe without it. */
function leavingLinkOut(problem: Finding): Finding {
  if (problem.rule !== "link-escape") return problem;
  const message =
    "This link leads out of the source, into .git, or to a folder with a skill in it, so it is left out. If the skill needs it, install from a folder that holds both.";
  return { ...problem, rule: "not-fetched", severity: "warn", message, acceptable: true };
}

function notFetched(file: string, what: string): Finding {
  const message = `This is ${what}, so its content was not fetched. If the skill needs it, install from a clone of your own.`;
  return { rule: "not-fetched", severity: "warn", file, line: 1, message, acceptable: true };
}
