import { isUtf8 } from "node:buffer";
import { isDeepStrictEqual } from "node:util";
import { formatSkillFile, parseSkillFile, type SkillFile } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import type { ImproveAim, TextEdit } from "../improvement.ts";

/** The size of one proposal: how many replacements, and how many characters they may add, and remove. */
export const LIMITS = { edits: 4, characters: 1_500, description: 1_024 };

const PROSE = /\.(md|mdx|markdown|txt|rst)$/i;
const OUT_OF_REACH = /(^|\/)(scripts|evals)\/|(^|\/)(licen[cs]e|notice|copying|requirements)[^/]*$/i;

/** A skill's files, and what may be done to them. `main` is the path of its Markdown file. */
export interface Draft {
  files: readonly TreeFile[];
  main: string;
  aim: ImproveAim;
}

/** The files that an editor may change, the main one first, as text with `\n` line endings. */
export function editableTexts({ files, main, aim }: Draft): Map<string, string> {
  const isReference = ({ path, bytes }: TreeFile): boolean =>
    aim !== "triggers" && path !== main && PROSE.test(path) && !OUT_OF_REACH.test(path) && isUtf8(bytes);
  return new Map(
    [...files.filter(({ path }) => path === main), ...files.filter(isReference)].map(({ path, bytes }) => [
      path,
      Buffer.from(bytes).toString().replaceAll("\r\n", "\n"),
    ]),
  );
}

/** All of a draft's editable text. */
export function textOf(draft: Draft): string {
  return [...editableTexts(draft).values()].join("\n");
}

/** The draft with all of these edits made, or why they cannot be, in words for the editor. */
export function applyEdits(draft: Draft, edits: readonly TextEdit[]): Draft | string {
  const { main, aim } = draft;
  const tooLarge = problemWithSize(edits, aim);
  if (tooLarge) return tooLarge;
  const before = editableTexts(draft);
  const texts = new Map(before);
  for (const [index, edit] of edits.entries()) {
    const path = edit.path.replace(/^\.\//, "");
    const text = texts.get(path);
    if (text === undefined)
      return `Edit ${index + 1}: ${path} is not a file that may be edited. Those are: ${[...texts.keys()].join(", ")}.`;
    const [old, added] = [unixLines(edit.old), unixLines(edit.new)];
    const places = placesOf(old, text, path === main ? aim : undefined);
    const [at] = places;
    if (at === undefined || places.length > 1)
      return `Edit ${index + 1}: its old text is in ${path} ${places.length} times. It must be there exactly once.`;
    texts.set(path, text.slice(0, at) + added + text.slice(at + old.length));
  }

  const [was, is] = [parsed(before.get(main)), parsed(texts.get(main))];
  const problem = aim === "triggers" ? problemWithDescription(was, is) : problemWithBody(was, is);
  if (problem) return problem;
  // Metier forgives a bare colon in a description, and other agents do not.
  if (aim === "triggers" && is.diagnostics.length > was.diagnostics.length)
    texts.set(main, formatSkillFile(is.frontmatter, is.body));
  if (isDeepStrictEqual(texts, before)) return "It changes nothing.";
  const files = draft.files.map((file) => {
    const text = texts.get(file.path);
    if (text === undefined || text === before.get(file.path)) return file;
    const isWindows = Buffer.from(file.bytes).includes("\r\n");
    return { ...file, bytes: Buffer.from(isWindows ? text.replaceAll("\n", "\r\n") : text) };
  });
  const edited = { ...draft, files };
  return aim === "shorter" && textOf(edited).length >= textOf(draft).length
    ? "It does not make the skill shorter."
    : edited;
}

function problemWithSize(edits: readonly TextEdit[], aim: ImproveAim): string | undefined {
  if (edits.length > LIMITS.edits) return `It has ${edits.length} edits, and the limit is ${LIMITS.edits}.`;
  const size = (side: "old" | "new"): number =>
    edits.reduce((sum, edit) => sum + edit[side].length - unchangedIn(edit), 0);
  const largest = Math.max(size("new"), aim === "shorter" ? 0 : size("old"));
  return largest > LIMITS.characters
    ? `It changes ${largest} characters, and the limit is ${LIMITS.characters}.`
    : undefined;
}

/** How many characters an edit keeps at its two ends, which only say where it goes. */
function unchangedIn({ old, new: added }: TextEdit): number {
  const shortest = Math.min(old.length, added.length);
  let [start, end] = [0, 0];
  while (start < shortest && old[start] === added[start]) start++;
  while (start + end < shortest && old.at(-1 - end) === added.at(-1 - end)) end++;
  return start + end;
}

/** Where `old` is. Text that a description and a body both have is looked for in the one that the aim edits. */
function placesOf(old: string, text: string, aim: ImproveAim | undefined): number[] {
  if (old === "") return [text.length];
  const places: number[] = [];
  for (let at = text.indexOf(old); at >= 0; at = text.indexOf(old, at + 1)) places.push(at);
  if (!aim || places.length < 2) return places;
  const bodyStart = text.lastIndexOf(parsed(text).body);
  const inReach = places.filter((at) => at < bodyStart === (aim === "triggers"));
  return inReach.length > 0 ? inReach : places;
}

function problemWithBody(was: SkillFile, is: SkillFile): string | undefined {
  if (!isDeepStrictEqual(was.frontmatter, is.frontmatter))
    return "It changes the frontmatter, which must stay as it is.";
  return is.metadata && is.body ? undefined : "It leaves the skill without instructions.";
}

function problemWithDescription(was: SkillFile, is: SkillFile): string | undefined {
  const rest = ({ frontmatter, body }: SkillFile): unknown => [{ ...frontmatter, description: "" }, body];
  const { description } = is.frontmatter;
  if (!isDeepStrictEqual(rest(was), rest(is))) return "It changes more than the description.";
  if (typeof description !== "string" || !description.trim()) return "It leaves no description.";
  const { length } = [...description];
  return length > LIMITS.description
    ? `The description would have ${length} characters, and the limit is ${LIMITS.description}.`
    : undefined;
}

function parsed(text = ""): SkillFile {
  return parseSkillFile(Buffer.from(text), "SKILL.md");
}

function unixLines(text: string): string {
  return text.replaceAll("\r\n", "\n");
}
