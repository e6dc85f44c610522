import { lstatSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { entriesOf, isWithin, readText, realPath } from "../files.ts";

/** A skill that a run is to have. */
export interface OfferedSkill {
  id: string;
  description: string;
  /** Its Markdown file. */
  path: string;
}

/** The name that another agent knows a skill by. */
export function folderName(id: string): string {
  return id.replaceAll(/[/:\\]/g, "-");
}

/**
 * Puts skills where an agent looks for a project's, and returns a function that takes them away again, so that they
 * are not taken for the run's output. A skill that the workspace already has stays as it is.
 */
export function placeSkills(
  workspace: string,
  skillsFolder: string,
  skills: readonly OfferedSkill[],
): () => void {
  const made: string[] = [];
  let folder = workspace;
  for (const part of skillsFolder.split("/").filter((each) => each && each !== ".")) {
    folder = join(folder, part);
    // The copy of a repository can bring a link to the user's real skills.
    const entry = lstatSync(folder, { throwIfNoEntry: false });
    const real = realPath(folder);
    if (entry?.isSymbolicLink() && (real === folder || !isWithin(real, workspace))) rmSync(folder);
    mkdirSync(folder, { recursive: true });
  }
  const taken = new Set(entriesOf(folder).map(({ name }) => name));
  for (const skill of skills) {
    const name = folderName(skill.id);
    if (taken.has(name)) continue;
    taken.add(name);
    made.push(join(folder, name));
    if (basename(skill.path) === "SKILL.md") symlinkSync(realPath(dirname(skill.path)), join(folder, name));
    else writeAsFolder(skill, join(folder, name));
  }
  const real = realPath(folder);
  return () => {
    // The agent may have swapped the folder for a link to elsewhere.
    if (realPath(folder) === real) for (const path of made) rmSync(path, { recursive: true, force: true });
  };
}

/** Other agents read only a folder with a `SKILL.md`, so a card or a domain is given that shape. */
function writeAsFolder({ description, path }: OfferedSkill, folder: string): void {
  mkdirSync(folder);
  const body = (readText(path) ?? "").replace(/^---\r?\n.*?\n---\s*?\n/s, "");
  const head = `name: ${JSON.stringify(basename(folder))}\ndescription: ${JSON.stringify(description)}`;
  writeFileSync(join(folder, "SKILL.md"), `---\n${head}\n---\n${body}`);
  if (!ownsFolder(path)) return;
  for (const { name } of entriesOf(dirname(path)))
    if (name !== basename(path)) symlinkSync(realPath(join(dirname(path), name)), join(folder, name));
}

/** What a skill takes up on the disk: its folder, or only its file if it is a card. */
export function extentOf({ path }: OfferedSkill): string {
  return ownsFolder(path) ? dirname(path) : path;
}

function ownsFolder(path: string): boolean {
  return /^(?:skill|_index)\.md$/i.test(basename(path));
}
