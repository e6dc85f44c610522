import { existsSync } from "node:fs";
import { join } from "node:path";
import { agentFolders, type Place } from "./place.ts";
import { pluginsIn } from "./plugins.ts";

/** The folder in which Codex unpacks its own skills, which are about its own tools. */
export const CODEX_BUNDLED = ".system";

/** A place where another agent keeps skills or commands. */
export interface OtherSkillFolder {
  path: string;
  scope: "project" | "user";
  plugin?: { name: string; root: string };
  /** Each Markdown file in it, or the file that it is, is a prompt that only a user invokes. */
  commands?: true;
  /** The name of a folder in it that is not to be read. */
  except?: string;
}

/** Codex's skills folders, Claude Code's commands and its enabled plugins, as far as they exist, in order of precedence. */
export function otherSkillFolders(place: Place): OtherSkillFolder[] {
  const below = (
    agent: "claude" | "codex",
    name: string,
    how: Partial<OtherSkillFolder>,
  ): OtherSkillFolder[] =>
    agentFolders(place, agent)
      .map(({ path, scope }) => ({ path: join(path, name), scope, ...how }))
      .filter(({ path }) => existsSync(path));
  const plugins = pluginsIn(place).flatMap(({ name, root, skills, commands }): OtherSkillFolder[] => {
    const owner = { scope: "user", plugin: { name, root } } as const;
    return [
      ...skills.map((path) => ({ path, ...owner })),
      ...commands.map((path) => ({ path, ...owner, commands: true as const })),
    ];
  });
  // A plugin comes last, since what loses its id is still to be had as `plugin:id`.
  return [
    ...below("codex", "skills", { except: CODEX_BUNDLED }),
    ...below("claude", "commands", { commands: true }),
    ...below("codex", "prompts", { commands: true }),
    ...plugins,
  ];
}
