import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { type MetierError, messageOf } from "@metier/core";
import * as z from "zod";
import type { Check, InputFile } from "./case.ts";
import type { Location } from "./document.ts";
import { isRecord, listOf, oneOf, relativePath, spelledAnyWay, text } from "./fields.ts";
import { type InputReader, placeOf } from "./inputs.ts";
import type { Field } from "./keys.ts";

const EVAL_PATHS = /(?<=^|[\s"'=<]|\.\/)evals\/[^\s"';&|)]+/g;
/** Where the skill was on its author's machine, in an absolute path to one of its eval files. */
const AUTHORS_FOLDER = /^(?:[a-z]:|~)?(?:[/\\].*?)?[/\\](?=evals[/\\])/i;

/** A path as its author wrote it, or a file given in full. */
type Input = string | { path: string; content: string };

/** An input, and where its case names it. A fixture's folder is the workspace itself. */
interface NamedInput {
  input: Input;
  at: Location;
  isFixture?: boolean;
}

const inlineFile = spelledAnyWay(
  z.object({ path: relativePath, content: z.string("expected text in quotes.").default("") }),
  { name: "path", filename: "path", contents: "content" },
);
const namedFile = spelledAnyWay(z.object({ path: text }), { name: "path", filename: "path" }).transform(
  ({ path }) => path,
);
const input = oneOf<Input>((value) => {
  if (!isRecord(value)) return text;
  return "content" in value || "contents" in value ? inlineFile : namedFile;
});

/** A case's `files`: a list, or contents by path. */
export const inputList: z.ZodType<Input[]> = z.preprocess(
  (value) =>
    isRecord(value) && !("path" in value || "name" in value)
      ? Object.entries(value).map(([path, content]) => ({ path, content }))
      : value,
  listOf(input),
);

/** Whether an input is the skill's own text, which some authors list. As an input it would reach the baseline too. */
export function isSkillText(input: Input): boolean {
  return typeof input === "string" && /^(\.\/)?(skill|references\/.*)\.md$/i.test(input);
}

/** The inputs that `fixture` fields name by path, or by name in `fixtures/`. Other text there only describes one. */
export function fixturesIn(
  fields: readonly Field[],
  evalFile: string,
  root: string,
): { inputs: NamedInput[]; unread: Field[] } {
  const pathOf = (written: string): string | undefined => {
    if (/^\S*[/\\]\S*$/.test(written)) return written;
    if (existsSync(join(dirname(evalFile), "fixtures", written))) return `fixtures/${written}`;
    return [root, dirname(evalFile)].some((folder) => existsSync(join(folder, written)))
      ? written
      : undefined;
  };
  const named = fields
    .filter(({ role }) => role === "fixture")
    .flatMap((field) => [field.value].flat().map((each) => ({ field, input: pathOf(String(each)) })));
  return {
    inputs: named.flatMap(({ field, input }) => (input ? { input, at: field.path, isFixture: true } : [])),
    unread: named.flatMap(({ field, input }) => (input ? [] : field)),
  };
}

/** Reads a case's inputs. One that is missing, or was only ever on its author's machine, is returned as an error. */
export function readInputs(
  inputs: readonly NamedInput[],
  mentions: readonly string[],
  { root, readInput }: { root: string; readInput: InputReader },
  problem: (at: Location, message: string) => MetierError,
): { files: InputFile[]; missing?: MetierError } {
  let missing: MetierError | undefined;
  const files = inputs.flatMap(({ input, at, isFixture }): InputFile[] => {
    if (typeof input !== "string")
      return [{ path: input.path, bytes: Buffer.from(input.content), executable: false }];
    const { data: path, error } = relativePath.safeParse(input.replace(AUTHORS_FOLDER, ""));
    try {
      const place = placeOf(path ?? "", mentions);
      const found = path === undefined ? undefined : readInput(path, place);
      if (found) return isFixture ? atTop(found, place, mentions) : found;
    } catch (thrown) {
      throw problem(at, messageOf(thrown));
    }
    missing ??= problem(
      at,
      error?.issues[0]?.message ?? `there is no "${path}" in ${root}. Add it, or mend the path.`,
    );
    return [];
  });
  return { files, missing };
}

/** Moves a folder's files to the top of the workspace, unless the case speaks of them by that folder. */
function atTop(files: InputFile[], folder: string, mentions: readonly string[]): InputFile[] {
  const prefix = `${folder}/`;
  if (mentions.some((text) => text.includes(folder.includes("/") ? folder : prefix))) return files;
  return files.map((file) =>
    file.path.startsWith(prefix) ? { ...file, path: file.path.slice(prefix.length) } : file,
  );
}

/** A file of `evals/` that a command names, and that no input brings into the workspace. */
export function unreachableFile(
  checks: readonly Check[],
  files: readonly InputFile[],
  root: string,
): string | undefined {
  return checks
    .flatMap((check) => ("command" in check && check.command.match(EVAL_PATHS)) || [])
    .find((named) => existsSync(join(root, named)) && !files.some(({ path }) => path.startsWith(named)));
}

/** A path at which two different inputs would land. */
export function clashingPath(files: readonly InputFile[]): string | undefined {
  const contents = new Map(files.map(({ path, bytes }) => [path, bytes]));
  return files.find(({ path, bytes }) => contents.get(path) !== bytes)?.path;
}
