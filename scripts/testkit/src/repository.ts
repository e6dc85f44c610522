import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { git, scratchFolder, writeFiles } from "./scratch.ts";

/** A repository of skills, and the git settings that lead to it. */
export interface SkillsRepository {
  folder: string;
  /** Writes these files, deletes those that are null, and returns the new commit. */
  commit(changes?: Files): string;
  gitconfig: string;
  first: string;
}

type Files = Record<string, string | Uint8Array | null>;

/** A real repository, which git's own `insteadOf` makes https://github.com/acme/skills. */
export function skillsRepository(files: Files = {}): SkillsRepository {
  const folder = join(scratchFolder({ "acme/skills.git/README.md": "Skills." }), "acme/skills.git");
  git(folder, "init", "--quiet");
  const commit = (changes: Files = {}) => {
    for (const [path, text] of Object.entries(changes))
      if (text === null) rmSync(join(folder, path), { recursive: true });
      else writeFiles(folder, { [path]: text });
    git(folder, "add", "--all");
    git(folder, "commit", "--quiet", "--allow-empty", "--message=change");
    return git(folder, "rev-parse", "HEAD");
  };
  const standsFor = (...starts: string[]) =>
    `[url "${dirname(dirname(folder))}/"]\n${starts.map((start) => `insteadOf = ${start}\n`).join("")}`;
  const hosts = standsFor("https://github.com/", "https://me:hunter2pass@github.com/", "git@github.com:");
  // With no transport but files, a mistake in a test cannot reach the network.
  const gitconfig = `${hosts}[protocol]\nallow = never\n[protocol "file"]\nallow = always\n`;
  return { folder, commit, gitconfig, first: commit(files) };
}
