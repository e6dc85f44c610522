import type { ToolPlan } from "../tool/tool.ts";
import { matchesWildcard, plainHost, ruleFor } from "./rule.ts";

/** The rule that forbids a call. One that names a path is for the file tools and the sandbox to enforce. */
export function denyingRule(rules: readonly string[], tool: string, plan: ToolPlan): string | undefined {
  return rules.find((rule) => {
    if (plan.needs?.includes(rule)) return true;
    const found = ruleFor(rule, tool);
    if (!found) return false;
    const { pattern } = found;
    if (pattern === undefined || pattern === "*") return true;
    if (plan.host !== undefined) return deniesHost(plainHost(pattern), plainHost(plan.host));
    return commandsOf(plan).some((command) => deniesCommand(squeeze(pattern), squeeze(command)));
  });
}

/** Whether a call might run a denied command under a name that cannot be told in advance. */
export function mayHideDenied(rules: readonly string[], tool: string, plan: ToolPlan): boolean {
  return rules.some((rule) => {
    const found = ruleFor(rule, tool);
    if (!found) return false;
    return (
      plan.opaque || plan.openEnded?.some((start) => mayGoOnAs(squeeze(found.pattern ?? ""), squeeze(start)))
    );
  });
}

function mayGoOnAs(pattern: string, start: string): boolean {
  const [fixed = "", ...wild] = pattern.replace(/ ?:\*$/, " *").split("*");
  return `${fixed} `.startsWith(`${start} `) || (wild.length > 0 && `${start} `.startsWith(fixed));
}

function commandsOf({ command, parts = [], commands = [] }: ToolPlan): string[] {
  return [...(command === undefined ? [] : [command]), ...parts.map((part) => part.command), ...commands];
}

// `git push:*` and `git push *` both cover a bare `git push`.
function deniesCommand(pattern: string, command: string): boolean {
  const spaced = pattern.replace(/ ?:\*$/, " *");
  return (
    matchesWildcard(spaced, command) || (spaced.endsWith(" *") && matchesWildcard(spaced, `${command} `))
  );
}

function deniesHost(pattern: string, host: string): boolean {
  return [host, host.replace(/:\d+$/, "")].some((form) => matchesWildcard(pattern, form));
}

function squeeze(text: string): string {
  return text.trim().replace(/\s+/g, " ");
}
