import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { relative } from "node:path";
import { messageOf } from "@metier/core";
import { isWithin, parseSkillFile, realPathOf } from "@metier/skills";
import picomatch from "picomatch";

const MAX_BYTES = 128 * 1024;
const MAX_PATTERN = 500;

/** A file's text, or why it is not read. With `confineTo`, it must really lie in that folder. */
export function readInstructionFile(
  path: string,
  confineTo: string | undefined,
): string | { code: string; message: string } {
  if (confineTo && !isWithin(realPathOf(path), confineTo))
    return {
      code: "links-out",
      message: "Held back: it links out of a project that is not trusted. Run `metier trust` to follow it.",
    };
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_BYTES)
      return {
        code: "too-large",
        message: "Not read: it must be a plain file of at most 128 KiB. Move the detail into skills.",
      };
    const bytes = readFileSync(path);
    if (!isUtf8(bytes) || bytes.includes(0))
      return { code: "not-utf8", message: "Not read: save it as UTF-8." };
    return new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
  } catch (error) {
    return { code: "unreadable", message: `Not read: ${messageOf(error)}.` };
  }
}

/** A rule's text without its frontmatter, and whether its `paths`, from `base`, let it apply to one of `touched`. */
export function readRule(
  text: string,
  base: string,
  touched: readonly string[],
): { text: string; applies: boolean } {
  if (!text.trimStart().startsWith("---")) return { text, applies: true };
  const { frontmatter, body } = parseSkillFile(Buffer.from(text), base);
  const patterns = patternsIn(frontmatter.paths);
  if (patterns.length === 0 || patterns.every((each) => each === "**" || each === "**/*"))
    return { text: body, applies: true };
  const wanted = patterns.filter((each) => !each.startsWith("!")).map(globOf);
  const excepted = patterns.filter((each) => each.startsWith("!")).map((each) => globOf(each.slice(1)));
  const inside = touched
    .filter((path) => isWithin(path, base))
    .map((path) => relative(base, path))
    .filter((path) => !matchesAny([path], excepted));
  return { text: body, applies: matchesAny(inside, wanted.length > 0 ? wanted : ["**"]) };
}

/** A list in brackets is no YAML once a pattern in it starts with `*`, and then arrives as one text. */
function patternsIn(paths: unknown): string[] {
  const items =
    typeof paths === "string" ? [paths.trim().replace(/^\[(.*)\]$/s, "$1")] : [paths ?? []].flat();
  // A comma parts patterns, except in `*.{ts,tsx}`.
  return items
    .flatMap((each) => String(each).split(/,(?![^{]*\})/))
    .map((each) => each.trim().replace(/^(["'])(.*)\1$/, "$2"))
    .map((each) => each.slice(0, MAX_PATTERN))
    .filter((each) => /[^!./]/.test(each));
}

/** As in .gitignore, a pattern with no slash before its end holds at any depth. */
function globOf(pattern: string): string {
  const glob = pattern.replace(/\/$/, "");
  return glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`;
}

/** Whether a glob matches one of the paths, or a folder that holds one. */
function matchesAny(paths: readonly string[], globs: readonly string[]): boolean {
  // To picomatch `(auth)` is a group; in a path it is nearly always a folder's name.
  const patterns = globs.map((glob) => glob.replace(/[()]/g, "\\$&")).flatMap((glob) => [glob, `${glob}/**`]);
  return paths.some((path) => picomatch.isMatch(path, patterns, { dot: true, nocase: true }));
}
