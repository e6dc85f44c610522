import { existsSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { Message, ToolCall } from "@metier/core";
import { type Folders, foldersUp } from "@metier/library";
import { isWithin, realPathOf } from "@metier/skills";

const PATH_TOOLS = ["read_file", "write_file", "edit_file", "grep", "glob"];
const MAX_WORDS = 100;
// Other people's packages bring instructions of their own, and so do skills.
const FOREIGN = /^(?:node_modules|vendor|site-packages|\..*)$/;

/** Where in a project a session's agents have been. It is read off transcripts, so that a resumed session knows it too. */
export class Touched {
  /** The files and folders that calls named. */
  readonly paths = new Set<string>();
  /** The folders that hold them, each after its parent, but for the working folder and those above it. */
  readonly folders = new Set<string>();
  readonly #place: Folders;
  readonly #noted = new WeakSet<Message>();

  constructor(place: Folders) {
    this.#place = place;
  }

  note(transcript: readonly Message[]): void {
    let calls: ToolCall[] = [];
    for (const message of transcript) {
      if (message.role === "assistant") calls = message.toolCalls;
      // A call that was denied has touched nothing.
      if (message.role !== "tool" || message.isError || this.#noted.has(message)) continue;
      this.#noted.add(message);
      const call = calls.find(({ id }) => id === message.callId);
      for (const name of call ? namedIn(call) : []) this.#touch(resolve(this.#place.cwd, name));
    }
  }

  #touch(named: string): void {
    const { cwd, projectRoot } = this.#place;
    const path = existsSync(named) && realPathOf(named);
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

/** A file tool's path, or those words of a command that could be paths. */
function namedIn({ name, arguments: input }: ToolCall): string[] {
  try {
    const { path, command } = JSON.parse(input);
    if (PATH_TOOLS.includes(name)) return typeof path === "string" ? [path] : [];
    const words = name === "bash" ? String(command).split(/[\s"'=;&|<>()]+/, MAX_WORDS) : [];
    return words.filter((word, index) => word.includes("/") || words[index - 1] === "cd");
  } catch {
    return [];
  }
}
