import {
  buildCatalog,
  type Catalog,
  type Indexing,
  type SearchResult,
  type Skill,
  type SkillRegistry,
  type SkillRoot,
  type searchSkills,
} from "@metier/skills";
import { createSearcher } from "./searcher.ts";
import { catalogBudget, isDisabled, type LibrarySettings, missingTool } from "./settings.ts";
import { usedIds } from "./used.ts";

/** The skills at one moment, with the settings applied. Its functions may be passed around. */
export interface LibraryView {
  registry: SkillRegistry;
  /** The folders that were searched, in order of precedence. */
  roots: SkillRoot[];
  settings: LibrarySettings;
  /** Today's id of each skill that the user's settings disable under an earlier one. */
  renamed?: ReadonlyMap<string, string>;
  /** Whether the user trusts the project. */
  trusted: boolean;
  isEnabled(skill: Skill): boolean;
  isTrial(skill: Skill): boolean;
  /** The tool that a bundled skill needs, if the agent lacks it. */
  missingTool(skill: Skill): string | undefined;
  /** The skills that the model may choose, members too. */
  offered: Skill[];
  /** The same view, but these skills and their members are not offered. */
  withhold(isWithheld: (skill: Skill) => boolean): LibraryView;
  catalog(contextWindow?: number): Catalog;
  /** Searches the offered skills, or those of `among`. */
  search(
    query: string,
    limit: number,
    options?: Indexing & { among?: readonly Skill[] },
  ): Promise<SearchResult[]>;
}

/** The inputs of a view, other than its skills. */
export interface ViewOptions {
  roots?: SkillRoot[];
  settings?: LibrarySettings;
  renamed?: LibraryView["renamed"];
  trusted?: boolean;
  /** The paths of the skills that are trials. */
  trials?: ReadonlySet<string>;
  /** The real paths of the skills that have been loaded, the latest first. A catalog that is cut keeps them. */
  used?: readonly string[];
  /** The names of the agent's tools, one of which a bundled skill may require. */
  tools?: readonly string[];
  /** Keeps a skill from being offered, though a user may still load it. */
  isWithheld?(skill: Skill): boolean;
  /** By default in memory, over skills that are taken not to change. */
  search?: typeof searchSkills;
}

/** A view of skills that have been read already. It reads no settings file and no history. */
export function viewOf(registry: SkillRegistry, options: ViewOptions = {}): LibraryView {
  const {
    roots = [],
    settings = {},
    trusted = false,
    trials,
    tools = [],
    isWithheld = () => false,
    search = fixedSearch(registry),
  } = options;
  const disabled = isDisabled(settings.disabled ?? [], registry);
  const isEnabled = (skill: Skill): boolean => !disabled(skill);
  const isTrial = (skill: Skill): boolean => trials?.has(skill.path) ?? false;
  const isOffered = (skill: Skill): boolean => {
    const parent = skill.parent === undefined ? undefined : registry.get(skill.parent);
    if (parent && !isOffered(parent)) return false;
    return skill.modelInvocable && isEnabled(skill) && !missingTool(skill, tools) && !isWithheld(skill);
  };
  const offered = registry.all().filter(isOffered);
  const catalogs = new Map<number | undefined, Catalog>();
  return {
    registry,
    roots,
    settings,
    renamed: options.renamed,
    trusted,
    isEnabled,
    isTrial,
    missingTool: (skill) => missingTool(skill, tools),
    offered,
    withhold: (more) =>
      viewOf(registry, { ...options, search, isWithheld: (skill) => isWithheld(skill) || more(skill) }),
    catalog(contextWindow) {
      const catalog =
        catalogs.get(contextWindow) ??
        buildCatalog(offered, {
          budget: catalogBudget(settings, contextWindow),
          topK: settings.topK,
          pinned: settings.pinned?.flatMap((id) => registry.get(id)?.id ?? []),
          used: () => usedIds(registry, options.used ?? []),
          locations: settings.locations,
          isTrial,
        });
      catalogs.set(contextWindow, catalog);
      return catalog;
    },
    search: (query, limit, { among = offered, ...indexing } = {}) =>
      search(among, query, { limit, ...indexing }),
  };
}

function fixedSearch(registry: SkillRegistry): typeof searchSkills {
  const { search } = createSearcher();
  const stamps = new Map(registry.all().map(({ path }) => [path, "unchanging"]));
  return (skills, query, options) => search(skills, query, { ...options, stamps });
}
