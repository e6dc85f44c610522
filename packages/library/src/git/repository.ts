// What every start needs to know of a repository is read from its few small files, since starting git takes longer.
import { readFileSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { realPath } from "../folders/places.ts";

const ORIGIN = /^\s*\[remote "origin"\][^[]*?^\s*url\s*=\s*"?(.+?)"?\s*$/m;

/** The git folder of the checkout at `root`, and the one that it shares with the repository's other worktrees. */
export function gitFolders(root: string): { own: string; common: string } {
  const own = resolve(root, /^gitdir: (.+)/.exec(textAt(join(root, ".git")))?.[1]?.trim() ?? ".git");
  return { own, common: resolve(own, textAt(join(own, "commondir")).trim()) };
}

/** The normalised URL of the `origin` remote of the checkout at `root`. */
export function originOf(root: string): string | null {
  const { own, common } = gitFolders(root);
  const url = ORIGIN.exec(textAt(join(common, "config")))?.[1];
  // A worktree of a repository that has no origin counts as its clone.
  if (!url) return common === own ? null : repositoryAt(common);
  const local = url.replace(/^file:\/\//, "");
  if (isAbsolute(local) || local.startsWith(".")) return repositoryAt(resolve(root, local));
  // One repository over HTTPS or SSH, with or without credentials, is one origin.
  return url
    .replace(/^(?:[\w+]+:\/\/)?(?:[^/]*@)?/, "")
    .replace(/:(?:\d+\/)?/, "/")
    .replace(/(?:\.git)?\/*$/, "")
    .toLowerCase();
}

/** The branch that is checked out at `root`, or the commit if none is. */
export function branchOf(root: string): string | undefined {
  return (
    textAt(join(gitFolders(root).own, "HEAD"))
      .trim()
      .replace("ref: refs/heads/", "") || undefined
  );
}

function repositoryAt(path: string): string {
  return realPath(basename(path) === ".git" ? dirname(path) : path);
}

/** A file's text, or none if it cannot be read. */
export function textAt(path: string): string {
  try {
    return statSync(path).isFile() ? readFileSync(path, "utf8") : "";
  } catch {
    return "";
  }
}
