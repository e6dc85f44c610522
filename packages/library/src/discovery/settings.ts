import type { Skill, SkillRegistry } from "@metier/skills";

const DEFAULT_BUDGET = 8_000;
const SHARE_OF_WINDOW = 0.02;
const CHARACTERS_PER_TOKEN = 4;

/** The settings that decide which skills there are, and which of them the catalog lists. */
export interface LibrarySettings {
  /** Further folders of skills. With a host's own storage they are the only ones, and the first takes what is written. */
  dirs?: readonly string[];
  disabled?: readonly string[];
  /** Listed first, and whole. */
  pinned?: readonly string[];
  /** In characters. By default 2% of the context window where that is known, else 8,000. */
  catalogBudget?: number;
  /** The most skills that the catalog lists. */
  topK?: number;
  /** Whether the catalog gives each skill's path. */
  locations?: boolean;
}

/** The catalog's size in characters: the setting, else 2% of a known context window, else 8,000. */
export function catalogBudget(settings: LibrarySettings, contextWindow?: number): number {
  const share = contextWindow && Math.round(contextWindow * SHARE_OF_WINDOW * CHARACTERS_PER_TOKEN);
  return settings.catalogBudget ?? share ?? DEFAULT_BUDGET;
}

/** Returns a test of whether `ids` name a skill, or one that it is a member of. */
export function isDisabled(ids: readonly string[], registry: SkillRegistry): (skill: Skill) => boolean {
  const named = new Set(ids.flatMap((id) => registry.get(id) ?? []));
  // A set visits what is added while it is walked, so this reaches members of members.
  for (const skill of named) for (const member of registry.childrenOf(skill.id)) named.add(member);
  return (skill) => named.has(skill);
}

/** The tool that a bundled skill is useless without, if it is not among `tools`. */
export function missingTool({ scope, extra }: Skill, tools: readonly string[]): string | undefined {
  if (scope !== "bundled") return undefined;
  const tool: unknown = Reflect.get(Object(extra.metadata), "requires-tool");
  if (typeof tool !== "string") return undefined;
  return tools.some((name) => name.endsWith(tool)) ? undefined : tool;
}
