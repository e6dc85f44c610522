import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { type LoggingAgent, readLogs, type SessionLog } from "@metier/agents";
import { type Environment, type Folders, findProject, withHome } from "@metier/library";
import { isWithin, realPathOf, type Skill } from "@metier/skills";

/** What it takes to read the user's other agents' logs. */
export interface LogsContext extends Folders {
  readonly env: Environment;
  readonly settings: { agentLogs?: boolean };
}

/** The session logs of these agents. With `agentLogs` off, nothing about them is kept. */
export async function agentLogs(
  { home, env, settings }: LogsContext,
  options: { agents?: LoggingAgent[]; signal?: AbortSignal } = {},
): ReturnType<typeof readLogs> {
  if (!home) return { logs: [], unreadable: [], bytesRead: 0 };
  const cache = settings.agentLogs === false ? undefined : join(home.metier, "cache");
  return readLogs({ ...options, home: home.user, env, cache });
}

/** Returns a test of whether a session ran in this project, and not in a repository inside it. */
export function projectMatcher(projectRoot: string): (log: SessionLog) => boolean {
  const known = new Map<string, boolean>();
  const isInside = (cwd: string): boolean => {
    if (!isWithin(realPathOf(cwd), projectRoot)) return false;
    const root = existsSync(join(cwd, ".")) ? findProject(cwd).projectRoot : projectRoot;
    return root === projectRoot || root.includes("/.claude/worktrees/") || !existsSync(join(root, ".git"));
  };
  return ({ cwd }) => {
    if (cwd === undefined) return false;
    if (!known.has(cwd)) known.set(cwd, isInside(cwd));
    return known.get(cwd) === true;
  };
}

/** Returns a look-up of the skill that a load in a log is of: by its file if that is in the library, else by its name. */
export function skillMatcher(
  skills: readonly Skill[],
  { projectRoot, home }: Folders,
): (load: { name: string; path?: string }, log: SessionLog) => Skill | undefined {
  const byFile = new Map(skills.map((skill) => [realPathOf(skill.path), skill]));
  // Claude Code knows a skill by its folder's name. An id comes later in the list, and so wins.
  const byName = new Map([
    ...skills.flatMap((skill) =>
      isFolderSkill(skill) ? [[keyOf(prefixOf(skill) + folderOf(skill)), skill] as const] : [],
    ),
    ...skills.flatMap((skill) => namesOf(skill).map((name) => [keyOf(name), skill] as const)),
  ]);
  const isHere = projectMatcher(projectRoot);
  return ({ name, path }, log) => {
    const typed = path && withHome(path.replace(/^\$\{?HOME\}?/, "~"), home?.user ?? "");
    const file = typed && (isAbsolute(typed) || log.cwd) && realPathOf(resolve(log.cwd ?? "", typed));
    const skill = (file && byFile.get(file)) || byName.get(keyOf(name));
    if (skill?.scope !== "project" || (file && byFile.has(file)) || isHere(log)) return skill;
    // Another project's skill of this name is not this one. A worktree or an earlier place of this project may be.
    const { cwd } = log;
    return cwd === undefined || !existsSync(cwd) || basename(cwd) === basename(projectRoot)
      ? skill
      : undefined;
  };
}

/** Claude Code puts a plugin's name before that of its skill. */
function namesOf(skill: Skill): string[] {
  return skill.id.includes(":") ? [skill.id] : [skill.id, prefixOf(skill) + skill.id];
}

function prefixOf({ plugin }: Skill): string {
  return plugin ? `${plugin.name}:` : "";
}

/** The command `git-commit` is `git:commit` there. */
function keyOf(name: string): string {
  return name.toLowerCase().replaceAll(":", "-");
}

function isFolderSkill({ path }: Skill): boolean {
  return basename(path).toLowerCase() === "skill.md";
}

function folderOf({ path }: Skill): string {
  return basename(dirname(path)).toLowerCase();
}
