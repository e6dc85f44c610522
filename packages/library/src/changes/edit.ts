import { basename, posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { MetierError } from "@metier/core";
import { isEval, parseSkillFile } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import { withFiles } from "../apply/intent.ts";
import type { SkillPlace } from "../folders/places.ts";
import { problemWith } from "./revise.ts";

const MOST_NAMED = 30;

/** A change to the text of one file that a skill has. */
export interface TextEdit {
  /** From the skill's folder; its Markdown file by default. */
  path?: string;
  edit(text: string): Promise<string>;
}

/** A skill's files after an edit. As in a revision, `evals/` and every key but the description are the user's. */
export async function edited(
  skill: SkillPlace,
  current: readonly TreeFile[],
  { path: typed, edit }: TextEdit,
): Promise<TreeFile[]> {
  const main = basename(skill.path);
  const path = !typed || /^(?:\.\/)?skill\.md$/i.test(typed) ? main : posix.normalize(typed);
  if (isEval({ path: path.toLowerCase() }))
    throw badEdit(`Leave ${path} alone: only the user writes a skill's evals/.`);
  const file = current.find((each) => each.path === path);
  if (!file) {
    const names = current.filter((each) => !isEval(each)).map((each) => each.path);
    throw badEdit(`${skill.id} has no file ${path}. It has: ${names.slice(0, MOST_NAMED).join(", ")}.`);
  }
  const text = Buffer.from(file.bytes).toString();
  if (!Buffer.from(text).equals(file.bytes)) throw badEdit(`${path} is not UTF-8 text.`);
  const after = await edit(text);
  if (path === main) requireSound(file.bytes, Buffer.from(after), skill.path);
  return withFiles(current, { [path]: after });
}

function requireSound(before: Uint8Array, after: Uint8Array, path: string): void {
  const [old, { metadata, frontmatter, body, diagnostics }] = [
    parseSkillFile(before, path),
    parseSkillFile(after, path),
  ];
  if (!metadata) throw badEdit(`The skill would not load. ${diagnostics[0]?.message}`);
  if (!isDeepStrictEqual({ ...old.frontmatter, description: "" }, { ...frontmatter, description: "" }))
    throw badEdit("Of the frontmatter, change only the description. The other keys are the user's.");
  const fault = diagnostics.find(({ code }) => !old.diagnostics.some((each) => each.code === code));
  if (fault) throw badEdit(`That would break the frontmatter. ${fault.message}`);
  // A description that was too long already does not stand in the way of a fix to the body.
  const description = metadata.description === old.metadata?.description ? "kept" : metadata.description;
  const problem = problemWith({ description, body });
  if (problem) throw badEdit(problem);
}

function badEdit(message: string): MetierError {
  return new MetierError("bad-skill", message);
}
