import { createHash } from "node:crypto";
import { catalogBudget } from "@metier/library";
import { flatten, type Settings, type SettingsLayer } from "./settings.ts";

/** The part of a project's settings that cannot send, spend, run or grant anything. A limit may only be lowered. */
export function harmlessPart(
  { maxSteps, agentLogs, approval = {}, skills = {} }: SettingsLayer,
  below: Settings,
): SettingsLayer {
  const { bundled, disabled, pinned, topK, placement, locations, pageSize } = skills;
  const lowered = (limit: number | undefined, current: number) =>
    limit && limit <= current ? limit : undefined;
  const budget = lowered(skills.catalogBudget, catalogBudget(below.skills));
  return {
    maxSteps: lowered(maxSteps, below.maxSteps),
    agentLogs: agentLogs ? undefined : agentLogs,
    approval: { deny: approval.deny, edits: approval.edits === "ask" ? "ask" : undefined },
    skills: { bundled, disabled, pinned, topK, placement, locations, pageSize, catalogBudget: budget },
  };
}

/** The settings of a project that count only once it is trusted. */
export function guardedSettings(project: SettingsLayer, below: Settings): [key: string, value: unknown][] {
  const harmless = new Map(flatten(harmlessPart(project, below)));
  return flatten(project)
    .filter(([key]) => !harmless.has(key))
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Trust is given to exactly these values, and lapses when they change. */
export function trustDigest(guarded: [string, unknown][]): string {
  return createHash("sha256").update(JSON.stringify(guarded)).digest("hex");
}
