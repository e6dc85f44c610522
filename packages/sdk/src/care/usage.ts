import { realPathOf, type Skill } from "@metier/skills";
import type { Usage } from "@metier/store";
import { agentLogs, projectMatcher, skillMatcher } from "../agents/logs.ts";
import type { CareContext } from "./context.ts";

const TITLES = { metier: "Metier", claude: "Claude Code", codex: "Codex" };

/** An agent whose loads are counted. */
export type CountedAgent = "metier" | "claude" | "codex";

/** What there is to go by for one agent. */
export interface UsageSource {
  agent: CountedAgent;
  /** As people write it. */
  title: string;
  sessions: number;
  /** When the oldest of them began. */
  since: string;
  /** Lines of its logs that are of an unknown kind or cut short, and logs that could not be opened. */
  skippedLines: number;
  unreadableLogs: number;
}

/** How one skill has been used. */
export interface SkillUse {
  byAgent: Record<CountedAgent, number>;
  byUser: number;
  lastUsedAt: string | null;
  /** Metier's own loads, by content, the latest used first. */
  versions: Usage[];
  /** The sessions in which it could have been loaded: for a project's skill, those in the project. */
  sessions: number;
}

/** The use of a library's skills, across agents. */
export interface LibraryUse {
  sources: UsageSource[];
  of(skill: Skill): SkillUse;
  /** There are sessions to go by, and none loaded it or a member of it. */
  isUnused(skill: Skill): boolean;
}

/** Counts loads in Metier's own records and, unless that is turned off, in other agents' logs. */
export async function readUse(
  context: CareContext,
  skills: readonly Skill[],
  signal?: AbortSignal,
): Promise<LibraryUse> {
  const { storage, projectRoot, settings } = context;
  const { logs = [], unreadable = [] } =
    settings.agentLogs === false ? {} : await agentLogs(context, { signal });
  const isHere = projectMatcher(projectRoot);
  // A host that keeps no counts has sessions that say nothing about use.
  const own = storage.usage ? await storage.sessions.list() : [];
  const sessions = [
    ...own.map(({ project, createdAt }) => ({
      agent: "metier",
      startedAt: createdAt,
      isHere: project === projectRoot,
    })),
    ...logs.filter((log) => !log.isSubagent && log.cwd).map((log) => ({ ...log, isHere: isHere(log) })),
  ];
  const sessionsHere = sessions.filter((session) => session.isHere).length;

  const uses = new Map<Skill, SkillUse>();
  const of = (skill: Skill): SkillUse => {
    const use = uses.get(skill) ?? {
      byAgent: { metier: 0, claude: 0, codex: 0 },
      byUser: 0,
      lastUsedAt: null,
      versions: [],
      sessions: skill.scope === "project" ? sessionsHere : sessions.length,
    };
    uses.set(skill, use);
    return use;
  };
  const used = new Set<string>();
  const count = (skill: Skill, agent: CountedAgent, loads: number, byUser: number, at: string): void => {
    const use = of(skill);
    use.byAgent[agent] += loads;
    use.byUser += byUser;
    if (at > (use.lastUsedAt ?? "")) use.lastUsedAt = at;
    for (const end of [...skill.id.matchAll(/\/|$/g)]) used.add(skill.id.slice(0, end.index));
  };

  const counted = (await storage.usage?.read()) ?? [];
  const byFile = new Map(counted.length > 0 ? skills.map((skill) => [realPathOf(skill.path), skill]) : []);
  for (const usage of counted) {
    const skill = byFile.get(usage.path);
    if (!skill) continue;
    count(skill, "metier", usage.byModel + usage.byUser, usage.byUser, usage.lastUsedAt);
    of(skill).versions.push(usage);
  }
  const skillOf = skillMatcher(logs.length > 0 ? skills : [], context);
  for (const log of logs)
    for (const load of log.loads) {
      const skill = skillOf(load, log);
      if (skill) count(skill, log.agent, 1, Number(load.byUser === true), load.at);
    }

  const sources = (["metier", "claude", "codex"] as const).flatMap((agent): UsageSource[] => {
    const starts = sessions.flatMap((session) => (session.agent === agent ? [session.startedAt] : [])).sort();
    const read = logs.filter((log) => log.agent === agent);
    const skippedLines = read.reduce((sum, log) => sum + log.skippedLines, 0);
    const unreadableLogs = unreadable.filter((log) => log.agent === agent).length;
    if (starts.length + skippedLines + unreadableLogs === 0) return [];
    const since = starts[0] ?? new Date().toISOString();
    return [{ agent, title: TITLES[agent], sessions: starts.length, since, skippedLines, unreadableLogs }];
  });
  return { sources, of, isUnused: (skill) => !used.has(skill.id) && of(skill).sessions > 0 };
}

/** The sum of a skill's loads. */
export function totalLoads({ metier, claude, codex }: SkillUse["byAgent"]): number {
  return metier + claude + codex;
}
