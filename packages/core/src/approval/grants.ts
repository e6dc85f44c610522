import { MetierError } from "../error.ts";
import type { ToolPlan } from "../tool/tool.ts";
import { isRule, matchesWildcard, plainHost, ruleFor } from "./rule.ts";

// Words and inert quotes only: nothing that chains, pipes, redirects, substitutes or comments.
const SINGLE_COMMAND = /^(?:[^'"\\;&|<>()`$#\n\r]|'[^']*'|"[^"\\`$]*"|\\[^\n\r])*$/;
const SUBCOMMAND = /^[\w.-]+ (?:run )?[a-z][\w:-]*(?= |$)/;
// After these the second word is another program or a target, so a prefix would grant far too much.
const NO_PREFIX = /^(?:sudo|doas|env|xargs|eval|exec|command|time|timeout|nohup|nice|watch|ssh|rm|mv|find) /;

/** Checks grants as people type them: `tool`, `tool_*`, `bash(command)` or `bash(prefix:*)`, or several with commas. */
export function parseGrants(texts: readonly string[]): string[] {
  const grants = texts.flatMap((text) => text.match(/(?:[^,(]|\(.*?\)(?=\s*(?:,|$))|\()+/gs) ?? [text]);
  return grants.map((grant) => {
    if (isRule(grant.trim())) return grant.trim();
    throw new MetierError(
      "bad-grant",
      `"${grant}" is not a grant. Name a tool, as in write_file, or a command's prefix, as in 'bash(npm test:*)'.`,
    );
  });
}

/**
 * The grants that a call lacks, as narrowly as is useful. None means that it is covered.
 * With `mayLook`, a part of a command that only looks needs none.
 */
export function missingGrants(
  grants: readonly string[],
  tool: string,
  plan: ToolPlan,
  { mayLook = false } = {},
): string[] {
  const needs = (plan.needs ?? []).filter((need) => !patternsFor(grants, need).includes(undefined));
  return [...new Set([...missingForTool(patternsFor(grants, tool), tool, plan, mayLook), ...needs])];
}

/** What each grant of a tool has in brackets: nothing, if it grants the whole tool. */
function patternsFor(grants: readonly string[], tool: string): (string | undefined)[] {
  return grants.flatMap((grant) => ruleFor(grant, tool) ?? []).map(({ pattern }) => pattern);
}

function missingForTool(
  patterns: (string | undefined)[],
  tool: string,
  { command, parts, runsPipedText, host, exactGrant }: ToolPlan,
  mayLook: boolean,
): string[] {
  if (host !== undefined)
    return patterns.some((pattern) => coversHost(pattern, host, exactGrant)) ? [] : [`${tool}(${host})`];
  if (patterns.includes(undefined)) return [];
  if (command === undefined) return [tool];
  const isCovered = (text: string) => patterns.some((pattern = "") => coversCommand(pattern, text));
  if (isCovered(command)) return [];
  const missing = (parts?.length ? parts : [{ command }])
    .filter((part) => !(mayLook && part.readOnly) && !isCovered(part.command))
    .map((part) => part.command);
  return (runsPipedText && missing.length > 0 ? [command] : missing).map((text) => grantFor(tool, text));
}

function coversHost(pattern: string | undefined, host: string, exact = false): boolean {
  if (pattern === undefined) return !exact;
  return exact
    ? plainHost(pattern) === plainHost(host)
    : matchesWildcard(plainHost(pattern), plainHost(host));
}

function coversCommand(pattern: string, command: string): boolean {
  const typed = command.trim();
  if (typed === pattern.trim()) return true;
  return (
    pattern.endsWith(":*") && isSingleCommand(typed) && `${typed} `.startsWith(`${pattern.slice(0, -2)} `)
  );
}

function isSingleCommand(command: string): boolean {
  return SINGLE_COMMAND.test(command.replace(/ 2>&1$/, ""));
}

function grantFor(tool: string, command: string): string {
  const typed = command.trim();
  const prefix = isSingleCommand(typed) && !NO_PREFIX.test(typed) ? SUBCOMMAND.exec(typed)?.[0] : undefined;
  // The space keeps a command that itself ends in `:*` from being read as a prefix.
  return `${tool}(${prefix ? `${prefix}:*` : typed.replace(/:\*$/, "$& ")})`;
}
