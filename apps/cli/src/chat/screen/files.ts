import { execFile } from "node:child_process";
import { promisify } from "node:util";

const MOST_MATCHES = 30;
const FRESH_MS = 10_000;
// A repository's own settings could name a monitor for git to run.
const LIST = ["-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others", "--exclude-standard"];

/** Finds a repository's files by a part of their path. Outside a repository it finds none. */
export class FileFinder {
  #listing?: { at: number; paths: Promise<string[]> };

  /** Those whose name starts with `typed` come first, then the shortest. */
  async find(typed: string): Promise<string[]> {
    const word = typed.toLowerCase();
    const rank = (path: string) => (`/${path}`.toLowerCase().includes(`/${word}`) ? 0 : 1_000) + path.length;
    return (await this.#paths())
      .filter((path) => path.toLowerCase().includes(word))
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, MOST_MATCHES);
  }

  #paths(): Promise<string[]> {
    if (!this.#listing || Date.now() - this.#listing.at > FRESH_MS) {
      const paths = promisify(execFile)("git", LIST, { timeout: 3_000, maxBuffer: 32 * 1024 * 1024 }).then(
        ({ stdout }) => stdout.split("\0"),
        () => [],
      );
      this.#listing = { at: Date.now(), paths };
    }
    return this.#listing.paths;
  }
}
