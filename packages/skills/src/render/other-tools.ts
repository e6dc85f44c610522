import { COMMANDS_NOTE, NO_SUCH_TOOL, OTHER_TOOLS, otherToolsNote } from "./other-tools.prompt.ts";

const NAMES = OTHER_TOOLS.flatMap(({ names }) => names);
const isPlainWord = (name: string): boolean => /^[A-Z][a-z]+$/.test(name) || name === "LS";
const WORDS = NAMES.filter(isPlainWord).join("|");
// "Read" and "Task" are also words, so they count only where they are written as a tool's name.
const MENTION = new RegExp(
  [
    `(?<![\\w-])(${NAMES.filter((name) => !isPlainWord(name)).join("|")})(?![\\w-])`,
    `\`(${WORDS})\``,
    `(?<![\\w.]|[A-Z]\\w{1,20} (?<!(?:Use|Call|The|With|Via|Using) ))(${WORDS})\\*{0,2} (?:tools?\\b|工具|ツール)`,
    `(?:^|\`)[ \\t]*(Task|Agent|Skill|Bash)\\((?=["{]|subagent_type|skill[=:])`,
  ].join("|"),
  "gm",
);
const INLINE_COMMAND = /(?:^|\s)!`[^`\n]+`|^\s*```!/m;

/** The tools of other agents that a body names, each once. */
function otherToolsIn(body: string): Set<string> {
  return new Set([...body.matchAll(MENTION)].flatMap((match) => match.slice(1).filter(Boolean)));
}

/** Says what to use here for each tool of another agent that a body names. Empty if it names none. */
export function toolAdvice(body: string, hasTool: (name: string) => boolean): string {
  const named = otherToolsIn(body);
  const lines = OTHER_TOOLS.flatMap(({ names, tool, advice, otherwise = NO_SUCH_TOOL }) => {
    const used = names.filter((name) => named.has(name) && !hasTool(name));
    if (used.length === 0) return [];
    return `- ${used.join(", ")}: ${tool && hasTool(tool) ? (advice ?? `use ${tool}`) : otherwise}`;
  });
  return [lines.length > 0 && otherToolsNote(lines), INLINE_COMMAND.test(body) && COMMANDS_NOTE]
    .filter(Boolean)
    .join("\n");
}
