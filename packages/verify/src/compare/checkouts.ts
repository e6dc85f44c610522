import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { foldersUp, gitFolders } from "@metier/library";
import { realPathOf } from "@metier/skills";

/** A git checkout. Its git folders hold its files' earlier versions, and its other checkouts hold copies. */
export interface Checkout {
  root: string;
  gitFolders: string[];
  /** The main checkout and the worktrees of the same repository, but for this one. */
  others: string[];
}

/** The checkouts that a path is in. It reads git's own files, and runs nothing. */
export function checkoutsAround(path: string): Checkout[] {
  return foldersUp(path)
    .filter((folder) => existsSync(join(folder, ".git")))
    .map((root) => {
      const { common } = gitFolders(root);
      const main = basename(common) === ".git" ? [dirname(common)] : [];
      const others = [...main, ...worktreesOf(common)]
        .map(realPathOf)
        .filter((other) => other !== root && existsSync(other));
      return { root, gitFolders: [join(root, ".git"), common], others };
    });
}

function worktreesOf(common: string): string[] {
  const folder = join(common, "worktrees");
  return (existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => join(folder, name, "gitdir"))
    .filter(existsSync)
    .map((file) => dirname(resolve(dirname(file), readFileSync(file, "utf8").trim())));
}
