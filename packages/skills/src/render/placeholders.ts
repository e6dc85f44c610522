import { dirname } from "node:path";
import type { Skill } from "../skill.ts";
import { argumentOffsets } from "./positions.ts";

const PLACEHOLDER =
  /(\\?)\$(?:\{(CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT|PROJECT_DIR)|ARGUMENTS)(?::-[^{}\n]*)?\}|ARGUMENTS\[(\d+)\]|(\d+)(?!\w|[.,]\d)|([\p{L}_][\p{L}\p{N}_]*(?:-[\p{L}\p{N}_]+)*))/gu;

/** What placeholders stand for. One whose folder is not known stays as it is. */
export interface Values {
  typed: string;
  pluginRoot?: string;
  projectRoot?: string;
}

/** Makes the function that fills the page at `start` in `body`. It takes one pass, so what the user typed is never filled in turn. */
export function placeholderFiller(
  skill: Skill,
  body: string,
  { typed, pluginRoot = skill.plugin?.root, projectRoot }: Values,
): (page: string, start: number) => string {
  const words = wordsOf(typed);
  const assigned = assignmentsIn(typed);
  const isDeclared = skill.arguments.length > 0 || skill.argumentHint !== undefined || skill.command === true;
  const numbers = words.length > 0 ? argumentOffsets(body, isDeclared) : new Map<number, number>();
  const first = [...numbers.values()].includes(0) || namesTheFirst(skill, body) ? 0 : 1;

  const named = (name: string): string | undefined => {
    if (name === "ARGUMENTS") return typed;
    if (name === "CLAUDE_SKILL_DIR") return dirname(skill.path);
    if (name === "CLAUDE_PLUGIN_ROOT") return pluginRoot;
    if (name === "CLAUDE_PROJECT_DIR") return projectRoot;
    const position = skill.arguments.indexOf(name);
    return position < 0 ? assigned.get(name) : (words[position] ?? "");
  };
  // A name may run on into other text: `$file-backup`, or `$ARGUMENTSを`.
  const leading = (text: string): string | undefined => {
    const name = /^\w*/.exec(text)?.[0] ?? "";
    return named(text) ?? named(name)?.concat(text.slice(name.length));
  };

  return (page, start) =>
    page.replace(
      PLACEHOLDER,
      (whole, escaped: string, braced?: string, index?: string, number?: string, name?: string, at = 0) => {
        let value: string | undefined;
        if (index !== undefined) value = words[Number(index)] ?? "";
        else if (number !== undefined)
          value = numbers.has(start + at + escaped.length) ? words[Number(number) - first] : undefined;
        else value = leading(braced ?? name ?? "");
        if (value === undefined) return whole;
        return escaped ? whole.slice(1) : value;
      },
    );
}

/** Claude Code's skills call the first argument `$0`; older commands and other agents' prompts call it `$1`. */
function namesTheFirst(skill: Skill, body: string): boolean {
  const [name] = skill.arguments;
  return body.includes("$ARGUMENTS[0]") || (name !== undefined && body.includes(`$${name}`));
}

/** Splits at spaces, except in quotes. An apostrophe within a word is no quote. */
function wordsOf(typed: string): string[] {
  return [...typed.matchAll(/"([^"]*)"(?!\S)|'([^']*)'(?!\S)|\S+/g)].map(
    (match) => match[1] ?? match[2] ?? match[0],
  );
}

/** Codex's prompts take `FILE=a.ts TITLE="Two words"` for their `$FILE` and `$TITLE`. */
function assignmentsIn(typed: string): Map<string, string> {
  const found = typed.matchAll(/(?<!\S)([A-Z][A-Z\d_]*)=(?:"([^"]*)"(?!\S)|'([^']*)'(?!\S)|(\S*))/g);
  return new Map([...found].map((match) => [match[1] ?? "", match[2] ?? match[3] ?? match[4] ?? ""]));
}
