import { createHash } from "node:crypto";
import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { MetierError } from "@metier/core";

/** Environment variables, as `process.env` has them. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** The user's home folder, and Metier's own. */
export interface Home {
  readonly user: string;
  readonly metier: string;
}

/** The folders that decide which skills and settings there are. */
export interface Folders {
  readonly cwd: string;
  /** The git repository's root, else the working folder. */
  readonly projectRoot: string;
  /** Absent when the host brings its own storage. Then no home folder is read and no native module loaded. */
  readonly home?: Home;
}

/** The real path of a working folder, and the root of its project. */
export function findProject(folder: string): Omit<Folders, "home"> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new MetierError("no-folder", `${resolve(folder)} is not a folder. Choose one to work in.`);
  const cwd = realpathSync(folder);
  return { cwd, projectRoot: foldersUp(cwd).find((parent) => isRepository(parent)) ?? cwd };
}

/** The user's home folder and Metier's own, which every tool of the agent is kept out of. */
export function findHome(env: Environment): { user: string; metier: string } {
  const user = resolve(env.HOME || homedir());
  return { user, metier: resolve(withHome(env.METIER_HOME || "~/.metier", user)) };
}

/** Where versions, verdicts and usage are kept. */
export function databaseFile({ metier }: Home): string {
  return join(metier, "metier.db");
}

/** A path with a leading `~` spelled out, as a shell would have it. */
export function withHome(path: string, home: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => home);
}

/** A folder and each of its parents, nearest first, as far as `last` or the file system's root. */
export function foldersUp(folder: string, last?: string): string[] {
  const parent = dirname(folder);
  return folder === last || parent === folder ? [folder] : [folder, ...foldersUp(parent, last)];
}

/** The name under which Metier's home stores this project's data. */
export function projectKey(projectRoot: string): string {
  return createHash("sha256").update(projectRoot).digest("hex").slice(0, 16);
}

/** Whether a folder is a git repository's root. A sandboxed command elsewhere may have an empty `.git` standing in a folder that is no repository. */
export function isRepository(folder: string): boolean {
  const git = join(folder, ".git");
  return existsSync(git) && (statSync(git).isFile() || existsSync(join(git, "HEAD")));
}
