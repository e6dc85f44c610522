import { MetierError } from "../error.ts";
import type { ToolPlan } from "../tool/tool.ts";

const GRANT = /^(?<name>[\w.-]+\*?)(?:\((?<command>.+)\))?$/s;

// Words and inert quotes only: nothing that chains, pipes, redirects, substitutes or comments.
const SINGLE_COMMAND = /^(?:[^'"\\;&|<>()`$#\n\r]|'[^']*'|"[^"\\`$]*"|\\[^\n\r])*$/;
const SUBCOMMAND = /^[\w.-]+ (?:run )?[a-z][\w:-]*(?= |$)/;
// After these the second word is another program or a target, so a prefix would grant far too much.
const NO_PREFIX = /^(?:sudo|doas|env|xargs|eval|exec|command|time|timeout|nohup|nice|watch|ssh|rm|mv|find) /;

/** Checks grants as people type them: `tool`, `tool_*`, `bash(command)` or `bash(prefix:*)`, or several with commas. */
export function parseGrants(texts: readonly string[]): string[] {
  const grants = texts.flatMap((text) => text.match(/(?:[^,(]|\(.*?\)(?=\s*(?:,|$))|\()+/gs) ?? [text]);
  return grants.map((grant) => {
    if (GRANT.test(grant.trim())) return grant.trim();
    throw new MetierError(
      "bad-grant",
      `"${grant}" is not a grant. Name a tool, as in write_file, or a command's prefix, as in 'bash(npm test:*)'.`,
    );
  });
}

/** The grants that a call lacks, as narrowly as is useful. None means that it is covered. */
export function missingGrants(grants: readonly string[], tool: string, plan: ToolPlan): string[] {
  const granted = (name: string, command?: string) => grants.some((grant) => covers(grant, name, command));
  return [
    ...(granted(tool, plan.command) ? [] : [grantFor(tool, plan.command)]),
    ...(plan.needs ?? []).filter((need) => !granted(need)),
  ];
}

function covers(grant: string, tool: string, command: string | undefined): boolean {
  const { name, command: pattern } = GRANT.exec(grant)?.groups ?? {};
  if (!name || !matchesToolName(name.toLowerCase(), tool.toLowerCase())) return false;
  if (pattern === undefined) return true;
  if (command === undefined) return false;
  const typed = command.trim();
  if (typed === pattern.trim()) return true;
  return (
    pattern.endsWith(":*") && isSingleCommand(typed) && `${typed} `.startsWith(`${pattern.slice(0, -2)} `)
  );
}

function matchesToolName(name: string, tool: string): boolean {
  return name.endsWith("*") ? tool.startsWith(name.slice(0, -1)) : tool === name;
}

function isSingleCommand(command: string): boolean {
  return SINGLE_COMMAND.test(command.replace(/ 2>&1$/, ""));
}

function grantFor(tool: string, command: string | undefined): string {
  if (command === undefined) return tool;
  const typed = command.trim();
  const prefix = isSingleCommand(typed) && !NO_PREFIX.test(typed) ? SUBCOMMAND.exec(typed)?.[0] : undefined;
  // The space keeps a command that itself ends in `:*` from being read as a prefix.
  return `${tool}(${prefix ? `${prefix}:*` : typed.replace(/:\*$/, "$& ")})`;
}
