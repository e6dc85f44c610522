import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, posix, relative, sep } from "node:path";
import type { InputFile } from "./case.ts";
import { queryFilesIn } from "./queries.ts";

const MAX_FILES = 2_000;
const MAX_BYTES = 32 * 1024 * 1024;

/** Reads a file or folder that a case names, to land at `place`. Returns nothing if it does not exist. */
export type InputReader = (written: string, place: string) => InputFile[] | undefined;

/** Reads each input once, never leaving `root`. The reader throws what is wrong with one. */
export function inputReader(evalFile: string, root: string): InputReader {
  const inside = (existsSync(root) ? realpathSync(root) : root) + sep;
  const answers = [evalFile, ...queryFilesIn(dirname(evalFile))]
    .filter(existsSync)
    .map((path) => realpathSync(path));
  const read = new Map<string, Uint8Array>();
  let total = 0;

  function collect(source: string, path: string, parents: readonly string[]): InputFile[] {
    const real = realpathSync(source);
    const name = relative(root, source).replaceAll(sep, "/");
    if (!(real + sep).startsWith(inside)) throw new Error(`"${name}" links out of ${root}. Copy it in.`);
    if (parents.includes(real)) throw new Error(`"${name}" links back to its own folder. Remove the link.`);
    const stats = statSync(real);
    if (stats.isDirectory())
      return readdirSync(real)
        .filter((entry) => entry !== ".git" && !answers.includes(join(real, entry)))
        .sort()
        .flatMap((entry) => collect(join(source, entry), posix.join(path, entry), [...parents, real]));
    if (answers.includes(real)) throw new Error(`"${name}" holds the answers. Remove it.`);
    if (!stats.isFile()) throw new Error(`"${name}" is not a regular file. Remove it.`);
    if (!read.has(real)) total += stats.size;
    if (total > MAX_BYTES || read.size > MAX_FILES)
      throw new Error('the inputs pass 2,000 files or 32 MiB. Use fewer, or "workspace": "repo".');
    const bytes = read.get(real) ?? readFileSync(real);
    read.set(real, bytes);
    return [{ path, bytes, executable: (stats.mode & 0o100) !== 0 }];
  }

  return (written, place) => {
    // Authors start from the skill, from the eval file, or from their repository's root.
    const fromRepository = written.replace(/^.*?\/(?=evals\/)/, "");
    const source = [join(root, written), join(dirname(evalFile), written), join(root, fromRepository)].find(
      existsSync,
    );
    return source ? collect(source, place, []) : undefined;
  };
}

/** Where an input lands: as written if the case speaks of it so, else without its `evals/files/` prefix. */
export function placeOf(written: string, mentions: readonly string[]): string {
  if (mentions.some((text) => text.includes(written))) return written;
  return written.replace(/^((.*\/)?evals(\/|$))?((files|fixtures|inputs)(\/|$))?/, "") || ".";
}
