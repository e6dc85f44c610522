import { readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { unescape as decode } from "node:querystring";
import { MetierError } from "@metier/core";
import type { LibraryView } from "@metier/library";
import { listResources, type Skill } from "@metier/skills";
import { standardSkillFile } from "./standard-form.ts";

export const SCHEME = "skill://";
export const MAIN_FILE = "SKILL.md";
/** The URI prefix for skills with standard frontmatter. No id has a dot, so none collides with it. */
export const STANDARD_PREFIX = "metier.standard/";

const MAX_PARTS = 64;
// In base64 this still fits the 10 MiB that the official SDK's clients take in one message.
const MAX_MIB = 5;

/** The part of a library that is served. */
export type ServedSkills = Pick<LibraryView, "registry" | "offered">;

/** One file of a skill. Whatever the skill's shape, its own Markdown is `SKILL.md`. */
export interface SkillFile {
  skill: Skill;
  file: string;
  standard: boolean;
}

/** The offered skills in order of id. A cursor is the last id, so a change between pages repeats and skips nothing. */
export function skillsAfter({ offered }: ServedSkills, cursor = ""): Skill[] {
  return offered.filter(({ id }) => id > cursor).sort((a, b) => (a.id < b.id ? -1 : 1));
}

export function filesOf({ registry }: ServedSkills, skill: Skill): string[] {
  return [MAIN_FILE, ...listResources(skill, registry.childrenOf(skill.id))];
}

/** The file at an address. It is only ever compared with what is listed, so none can lead out of a skill. */
export function findFile(library: ServedSkills, uri: string): SkillFile | undefined {
  if (!uri.startsWith(SCHEME)) return undefined;
  const standard = uri.startsWith(SCHEME + STANDARD_PREFIX);
  const parts = uri
    .slice(SCHEME.length + (standard ? STANDARD_PREFIX.length : 0))
    .replace(/\/$/, "")
    .split("/", MAX_PARTS)
    .map((part) => decode(part));
  for (let length = parts.length; length > 0; length--) {
    const skill = library.registry.get(parts.slice(0, length).join("/"));
    const file = parts.slice(length).join("/") || MAIN_FILE;
    if (skill && library.offered.includes(skill) && filesOf(library, skill).includes(file))
      return { skill, file, standard };
  }
  return undefined;
}

export function readServedFile({ skill, file, standard }: SkillFile): Uint8Array {
  const path = file === MAIN_FILE ? skill.path : join(dirname(skill.path), file);
  if (statSync(path).size > MAX_MIB * 2 ** 20)
    throw new MetierError("too-large", `${file} is larger than ${MAX_MIB} MiB. Read it at ${path}.`);
  return standard && file === MAIN_FILE ? Buffer.from(standardSkillFile(skill)) : readFileSync(path);
}
