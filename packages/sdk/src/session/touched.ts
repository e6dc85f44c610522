import { existsSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import type { Message, ToolCall } from "@metier/core";
import { type Folders, foldersUp, withHome } from "@metier/library";
import { isWithin, realPathOf } from "@metier/skills";
import { commandWords } from "@metier/tools";
import picomatch from "picomatch";
import { attachedPath } from "./system.prompt.ts";

const PATH_TOOLS = ["read_file", "write_file", "edit_file", "grep", "glob"];
const MAX_WORDS = 100;
// Other people's packages bring instructions of their own, and so do skills.
const FOREIGN = /^(?:node_modules|vendor|site-packages|\..*)$/;

/** Where in a project a session's agents have been. It is read off transcripts, so that a resumed session knows it too. */
export class Touched {
  /** The files and folders that calls named, or that the user attached. */
  readonly paths = new Set<string>();
  /** The folders that hold them, each after its parent, but for the working folder and those above it. */
  readonly folders = new Set<string>();
  readonly #place: Folders;
  readonly #noted = new WeakSet<Message>();

  constructor(place: Folders) {
    this.#place = place;
  }

  async note(transcript: readonly Message[]): Promise<void> {
    let calls: ToolCall[] = [];
    for (const message of transcript) {
      if (message.role === "assistant") calls = message.toolCalls;
      if (this.#noted.has(message)) continue;
      this.#noted.add(message);
      const attached =
        message.role === "user" ? message.attachments?.flatMap((each) => attachedPath(each) ?? []) : [];
      // A call that was denied has touched nothing.
      const call =
        message.role === "tool" && !message.isError && calls.find(({ id }) => id === message.callId);
      for (const name of new Set(call ? await namedIn(call) : attached)) this.#touch(name);
    }
  }

  #touch(name: string): void {
    const { cwd, projectRoot, home } = this.#place;
    const named = resolve(cwd, home ? withHome(name, home.user) : name);
    const path = name && existsSync(named) && realPathOf(named);
    if (!path || this.paths.has(path) || !isWithin(path, projectRoot)) return;
    this.paths.add(path);
    for (const folder of foldersUp(
      statSync(path).isDirectory() ? path : dirname(path),
      projectRoot,
    ).reverse()) {
      if (isWithin(cwd, folder)) continue;
      if (FOREIGN.test(basename(folder))) break;
      this.folders.add(folder);
    }
  }
}

/** The paths that a call names: a file tool's path and pattern, or the words of a command that could be paths. */
async function namedIn({ name, arguments: input }: ToolCall): Promise<string[]> {
  try {
    const { path, pattern, glob, command } = JSON.parse(input);
    if (name === "bash") return (await namedInCommand(command)).flatMap((word) => [word, fixedPart(word)]);
    if (!PATH_TOOLS.includes(name)) return [];
    const files = name === "glob" ? pattern : glob;
    return [path ?? [], files ? fromFolder(path ?? "", fixedPart(files)) : []].flat();
  } catch {
    return [];
  }
}

async function namedInCommand(line: string): Promise<string[]> {
  // These are also the paths of redirections, of options, and of a script in quotes.
  const named = line
    .split(/[\s"'=;&|<>()]+/, MAX_WORDS)
    .filter((word, index, words) => word.includes("/") || words[index - 1] === "cd");
  let folder = "";
  for (const [program, ...args] of (await commandWords(line)).slice(0, MAX_WORDS)) {
    const words = args.slice(0, MAX_WORDS).filter((word) => !word.startsWith("-"));
    // A `cd` may have been in a subshell, so a word counts from both folders.
    if (!/^(?:echo|printf)$/.test(program ?? ""))
      named.push(...words, ...words.map((word) => fromFolder(folder, word)));
    if (program === "cd") folder = fromFolder(folder, words[0] ?? "");
  }
  return [...new Set(named)];
}

/** `web` of `web/*.ts`. */
function fixedPart(glob: string): string {
  return picomatch.scan(glob).base;
}

function fromFolder(folder: string, path: string): string {
  return isAbsolute(path) ? path : join(folder, path);
}
