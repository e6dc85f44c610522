import { execFile } from "node:child_process";
import { type Dirent, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { absolutePath, entriesOf, entryAt, isWithin, realPath } from "./paths.ts";
import { findProgram } from "./programs.ts";

const MAX_MODULE_DEPTH = 8;

/** The parts of a repository that decide which programs git runs. */
export interface GitFiles {
  /** Hooks and configuration, present or not. */
  guarded: string[];
  /** The entries of `guarded` that must be files: git fails if a folder is there. */
  files: string[];
  /** Where a linked worktree's commits go, which is outside the worktree. */
  shared?: string;
}

/** Finds the hooks and configuration of the repository at `folder`, or where a new one would have them. */
export async function gitFiles(folder: string, root: string, home?: string): Promise<GitFiles> {
  const dotGit = join(folder, ".git");
  const isPointer = entryAt(realPath(dotGit))?.isFile();
  const own = isPointer ? pointedTo(dotGit) : dotGit;
  if (!own || !entryAt(join(own, "HEAD"))) return { guarded: [dotGit], files: [] };
  const common = pointedTo(join(own, "commondir")) ?? own;
  const stores = repositoriesIn(common, MAX_MODULE_DEPTH);
  const worktrees = entriesOf(join(common, "worktrees")).map(({ name }) => join(common, "worktrees", name));
  const configured = await configuredPaths(folder, root, home);
  const hooks = [...stores.map((store) => join(store, "hooks")), ...configured.hooks];
  const files = [
    ...(isPointer ? [dotGit] : []),
    ...stores.map((store) => join(store, "config")),
    ...[...stores, ...worktrees].flatMap((path) => [join(path, "commondir"), join(path, "config.worktree")]),
    ...hooks.flatMap((path) =>
      entriesOf(path)
        .filter(isLink)
        .map(({ name }) => join(path, name)),
    ),
    ...configured.includes,
  ];
  // Anyone can ship a `.git` file that names a folder. Only a real worktree is named back from inside it.
  const isWorktree =
    worktrees.map(realPath).includes(realPath(own)) &&
    realPath(pointedTo(join(own, "gitdir")) ?? own) === dotGit;
  return { guarded: [...hooks, ...files], files, shared: isWorktree ? realPath(common) : undefined };
}

/** Whether the repository at `root` tracks one of these real paths, or a file below one. */
export async function tracksAny(paths: readonly string[], root: string, home?: string): Promise<boolean> {
  const inside = paths.filter((path) => isWithin(path, root));
  if (inside.length === 0) return false;
  return (await askGit(["--literal-pathspecs", "ls-files", "--", ...inside], root, root, home)) !== "";
}

function isLink(entry: Dirent): boolean {
  return entry.isSymbolicLink();
}

function pointedTo(file: string): string | undefined {
  const entry = entryAt(realPath(file));
  if (!entry?.isFile() || entry.size > 4096) return undefined;
  return resolve(dirname(file), readFileSync(file, "utf8").replace("gitdir:", "").trim());
}

// A submodule's name may hold slashes, so its repository can be any number of folders below `modules`.
function repositoriesIn(folder: string, depth: number): string[] {
  const isRepository = ["config", "HEAD"].some((name) => entryAt(join(folder, name))?.isFile());
  const parent = isRepository ? join(folder, "modules") : folder;
  const below = depth > 0 ? entriesOf(parent).filter((entry) => entry.isDirectory()) : [];
  return [
    ...(isRepository ? [folder] : []),
    ...below.flatMap(({ name }) => repositoriesIn(join(parent, name), depth - 1)),
  ];
}

async function configuredPaths(
  folder: string,
  root: string,
  home: string | undefined,
): Promise<{ hooks: string[]; includes: string[] }> {
  const keys = String.raw`^(core\.hookspath|include(if\..*)?\.path)$`;
  const listing = await askGit(
    ["config", "--null", "--show-origin", "--get-regexp", keys],
    folder,
    root,
    home,
  );
  const hooks: string[] = [];
  const includes: string[] = [];
  for (const [, origin = "", key, value = ""] of listing.matchAll(/file:([^\0]*)\0([^\n\0]*)\n([^\0]+)\0/g)) {
    if (key === "core.hookspath") {
      const path = absolutePath(value, folder, home);
      // Husky points git at `.husky/_`, whose stubs run the scripts one folder up.
      hooks.push(basename(path) === "_" ? dirname(path) : path);
    } else includes.push(absolutePath(value, dirname(resolve(folder, origin)), home));
  }
  return { hooks, includes };
}

// This does not use the library's `runGit`, which passes on the user's environment and overrides `core.hooksPath`, a
// setting that is asked for. The program must also come from outside the workspace, where the agent can write.
function askGit(args: string[], cwd: string, root: string, home: string | undefined): Promise<string> {
  const git = findProgram("git", process.env.PATH, root);
  // Reading the index could start the monitor, or the transport, that a repository's settings name, unsandboxed.
  const settings = ["-c", "safe.directory=*", "-c", "core.fsmonitor="];
  const env = { HOME: home, GIT_ALLOW_PROTOCOL: "" };
  return new Promise((done) => {
    if (!git) done("");
    else execFile(git, [...settings, ...args], { cwd, env, timeout: 10_000 }, (_, text) => done(text));
  });
}
