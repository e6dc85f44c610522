import { basename, dirname } from "node:path";
import { estimateTokens } from "@metier/core";
import type { Scope, Skill } from "@metier/skills";
import { latestVerdicts, measuredVerdicts } from "@metier/verify";
import { type Advice, advise, type Facts, isFault } from "./advice.ts";
import type { Problem } from "./checks.ts";
import type { CareContext } from "./context.ts";
import { type CheckupOptions, checkLibrary } from "./doctor.ts";
import { type Evidence, evidenceOf } from "./evidence.ts";
import { type CatalogSummary, catalogStatus, isReachable } from "./reach.ts";
import {
  type AuditAction,
  type AuditStep,
  actionOf,
  agentToMeasureOn,
  commandOf,
  topSteps,
} from "./steps.ts";
import { type CountedAgent, readUse, totalLoads, type UsageSource } from "./usage.ts";

/** One skill's use and state, and what to do with it. */
export interface AuditedSkill {
  /** For a file that cannot be read as a skill, the name of its folder. */
  id: string;
  path: string;
  /** Absent where the file cannot be read. */
  scope?: Scope;
  /** The name of the plugin that it is part of. */
  plugin?: string;
  enabled: boolean;
  loads: Record<CountedAgent, number>;
  /** There are sessions to go by, and none loaded it. */
  unused: boolean;
  /** It is nearly the same as another skill, or shadows a copy of itself. */
  doubled: boolean;
  /** About what its name and description add to a request that lists it. */
  tokens: number;
  evidence?: Evidence;
  advice: Advice;
  reasons: string[];
  /** The command that acts on the advice. */
  command?: string;
  action?: AuditAction;
}

/** A whole library at a glance. The skills that ship with Metier are left out. */
export interface Audit {
  /** The most used first. */
  skills: AuditedSkill[];
  /** What Metier's own catalog, which has a budget, costs in every request. */
  catalog: CatalogSummary;
  sources: UsageSource[];
  /** The three steps most worth taking, or fewer. */
  steps: AuditStep[];
  /** Where Metier has no model, the agent to measure on. */
  agent?: string;
}

/** Puts use, problems and evidence together. It needs no model, and changes nothing. */
export async function auditLibrary(
  context: CareContext,
  options: Omit<CheckupOptions, "id"> = {},
): Promise<Audit> {
  const library = await context.library.read();
  const use = await readUse(context, library.registry.all(), options.signal);
  const { catalog, diagnostics } = await checkLibrary(context, library, use, options);
  const { reachOf } = catalogStatus(context, library);
  const skills = library.registry.all().filter(({ scope }) => scope !== "bundled");
  const stores = { library: context.library, verdicts: context.storage.verdicts };
  const verdicts = await measuredVerdicts(stores, skills);
  const marks = await latestVerdicts(stores, skills.filter(library.isTrial), library);
  const agent = agentToMeasureOn(context, use.sources);

  const problemsOf = new Map<string | undefined, Problem[]>();
  for (const problem of diagnostics)
    problemsOf.set(problem.id, [...(problemsOf.get(problem.id) ?? []), problem]);
  const loadsOf = (skill: Skill): number => totalLoads(use.of(skill).byAgent);
  const doubles = new Map<string, string>();
  for (const { id = "", resembles = "", sameText } of diagnostics) {
    const [one, other] = [library.registry.get(id), library.registry.get(resembles)];
    if (!sameText || !one || !other) continue;
    if (loadsOf(one) > loadsOf(other)) doubles.set(other.id, one.id);
    else doubles.set(one.id, other.id);
  }

  const audited = skills.map((skill): AuditedSkill => {
    const { id, path, scope, description } = skill;
    const [{ reach }, verdict, problems] = [reachOf(skill), verdicts.get(path), problemsOf.get(id) ?? []];
    const unused = reach !== "disabled" && use.isUnused(skill);
    const mark = marks.get(path);
    const isPromotable = mark?.recommendation === "promote" && !mark.stale;
    const facts: Facts = {
      id,
      reach,
      loads: loadsOf(skill),
      unusedIn: unused ? use.of(skill).sessions : 0,
      isTrial: library.isTrial(skill),
      // A shadowed copy's faults are not this skill's.
      problems: problems.filter((problem) => problem.path === path),
      doubleOf: doubles.get(id),
      evidence: verdict && evidenceOf(verdict),
      nextStep: isPromotable ? "promote" : verdict?.draftedIn ? "draft-evals" : "verify",
    };
    const { action, ...advice } = advise(facts);
    // A plugin's files are not the user's to change.
    const canAct = action && (!skill.plugin || ["disable", "audit"].includes(action[0] ?? ""));
    const isListed = isReachable(reach) && skill.parent === undefined;
    return {
      id,
      path,
      scope,
      plugin: skill.plugin?.name,
      enabled: reach !== "disabled",
      loads: use.of(skill).byAgent,
      unused,
      doubled: doubles.has(id) || problems.some(({ code }) => code === "shadowed"),
      tokens: isListed ? estimateTokens({ system: `- ${id}: ${description}\n`, messages: [], tools: [] }) : 0,
      evidence: facts.evidence,
      ...advice,
      command: canAct ? commandOf(action, agent) : undefined,
      action: canAct ? actionOf(action, id) : undefined,
    };
  });
  const known = new Set(skills.map(({ id }) => id));
  const lost = diagnostics.filter(
    (each) => isFault(each) && /\.md$/i.test(each.path) && !known.has(each.id ?? ""),
  );
  const all = [...audited, ...unreadable(lost)].sort(
    (a, b) => totalLoads(b.loads) - totalLoads(a.loads) || b.tokens - a.tokens,
  );
  return { skills: all, catalog, sources: use.sources, steps: topSteps(all), agent };
}

/** The files that were meant as skills, and are none. */
function unreadable(problems: readonly Problem[]): AuditedSkill[] {
  const byPath = new Map(problems.toReversed().map((problem) => [problem.path, problem]));
  return [...byPath.values()].map(({ path, message, id: known }) => {
    const id =
      known ??
      (/^(?:skill|_index)\.md$/i.test(basename(path)) ? basename(dirname(path)) : basename(path, ".md"));
    const state = {
      enabled: false,
      loads: { metier: 0, claude: 0, codex: 0 },
      unused: false,
      doubled: false,
      tokens: 0,
    };
    return {
      id,
      path,
      ...state,
      advice: "mend",
      reasons: [message],
      command: commandOf(["doctor", id]),
      action: actionOf(["doctor"], id),
    };
  });
}
