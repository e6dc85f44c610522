import { basename, dirname, isAbsolute, join, sep } from "node:path";
import type { CommandFacts } from "../shell-types.ts";
import { Denials } from "../workspace/denials.ts";
import { FileAccess } from "../workspace/file-access.ts";
import { tracksAny } from "../workspace/git.ts";
import { entriesOf, entryAt, isWithin, realPath, selfAndAncestors } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { partsOf, runsInput } from "./chain.ts";
import { nestedCommands } from "./nested.ts";
import { onlyPrints, printsFromGit, splitGitFolder } from "./readers.ts";
import type { Word } from "./words.ts";

// An argument of these may be text that only looks like a path, as in `grep /api/users`.
const TAKES_TEXT = new Set(["cut", "echo", "grep", "jq", "rg", "sort", "tr"]);
const MAX_FOLDERS = 16;
const HERE: Word = { kind: "literal", value: "." };

/** Reads a command line without running it. A part only looks if it prints no more than `read_file` could. */
export async function inspectCommand(line: string, workspace: Workspace): Promise<CommandFacts> {
  const chain = partsOf(line);
  const gitHasSecrets =
    chain?.some(({ words }) => printsFromGit(splitGitFolder(words).words)) && (await tracksDenied(workspace));
  const access = new FileAccess(workspace);
  // A `cd` may fail or be skipped, so each folder that a part could start in counts.
  let folders = [realPath(workspace.cwd)];
  const parts = chain?.map((part) => {
    const { words, gitFolder = HERE } = splitGitFolder(part.words);
    const [program, target] = words;
    const readOnly =
      folders.length <= MAX_FOLDERS &&
      onlyPrints(words) &&
      !(gitHasSecrets && printsFromGit(words)) &&
      folders.every((folder) => {
        const start = program?.value === "git" ? inOwnRepository(gitFolder, folder, access) : folder;
        return start !== undefined && staysInside(words, start, access);
      });
    if (readOnly && program?.value === "cd")
      folders = folders.flatMap((folder) => [folder, realPath(pathFrom(folder, target?.value ?? ""))]);
    return { command: part.command, readOnly };
  });
  const nested = nestedCommands(line);
  const words = new Set([line, ...nested.commands].flatMap((text) => text.split(/[\s<>=;&|()'"]+/)));
  const deniedPath = [...words].find((word) => word && access.isDenied(word));
  const runsPipedText =
    line.includes("|") &&
    chain?.some((part, index) => index > 0 && !onlyPrints(part.words) && runsInput(part));
  return { ...nested, parts, runsPipedText, deniedPath };
}

function tracksDenied(workspace: Workspace): Promise<boolean> {
  const closed = [...new Denials(workspace).existing()].filter(([, access]) => access === "none");
  return tracksAny(
    closed.map(([path]) => path),
    realPath(workspace.root),
    workspace.home,
  );
}

/** Where git starts, if it finds no other repository there, whose settings and tracked files nobody has checked. */
function inOwnRepository({ value, kind }: Word, folder: string, access: FileAccess): string | undefined {
  const real = realPath(pathFrom(folder, value));
  if (kind !== "literal" || value.startsWith("~") || !isWithin(real, access.root) || !access.canRead(real))
    return undefined;
  const between = selfAndAncestors(real).filter((path) => !isWithin(access.root, path));
  return between.some((path) => entryAt(join(path, ".git")) || entryAt(join(path, "HEAD")))
    ? undefined
    : real;
}

function staysInside([program, ...args]: Word[], folder: string, access: FileAccess): boolean {
  if (program?.value === "cd") {
    const [target, ...more] = args;
    // Bash takes `..` back along the links that it came by.
    if (target?.kind !== "literal" || more.length > 0 || /^-|\.\./.test(target.value)) return false;
  }
  return args.every((word) => {
    if (/^~|=~|^-[^-].*(?:\/|\.\.)/s.test(word.value)) return false;
    const paths = pathsOf(word, folder);
    return paths?.every((path) => {
      const real = realPath(path);
      const isText = word.kind === "literal" && TAKES_TEXT.has(program?.value ?? "") && !entryAt(real);
      return isText || access.canRead(real);
    });
  });
}

/** What a word may name; for a glob, its folder and the links in it. Nothing if that cannot be told cheaply. */
function pathsOf({ value, kind }: Word, folder: string): string[] | undefined {
  const path = pathFrom(folder, value.replace(/^--[\w-]+=/, ""));
  if (kind === "literal") return [path];
  // In an old bash `.*` matches `..`.
  if (/[*?[]/.test(dirname(value)) || basename(value).startsWith(".")) return undefined;
  const parent = realPath(dirname(path));
  const links = entriesOf(parent).filter((entry) => entry.isSymbolicLink());
  return [parent, ...links.map(({ name }) => join(parent, name))];
}

// Not `join`, which would take `link/..` for the folder that holds the link.
function pathFrom(folder: string, typed: string): string {
  return isAbsolute(typed) ? typed : folder + sep + typed;
}
