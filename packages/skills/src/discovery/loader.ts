import { resolve } from "node:path";
import { realPathOf } from "../paths.ts";
import type { SkillRoot } from "../skill.ts";
import { type Discovery, identify } from "./identify.ts";
import { SkillRegistry } from "./registry.ts";
import { isCurrent, type MetadataCache, type Survey, surveyOf } from "./survey.ts";
import { Walk } from "./walk.ts";
import { SurveyWatch } from "./watch.ts";

/** Where a loader looks, and what it may remember. */
export interface LoaderOptions {
  /** In order of precedence. */
  roots: readonly SkillRoot[];
  cache?: MetadataCache;
  /** The root of a project that is not trusted: its skills may not link out of it. */
  confineTo?: string;
  /** Goes by file events where it can. A change then shows once the event loop has polled. Call `close` after. */
  watch?: boolean;
}

/** A discovery, with a value for each skill's path that changes whenever its file does. */
export interface StampedDiscovery extends Discovery {
  stamps: ReadonlyMap<string, string>;
}

interface Result {
  surveys: Map<SkillRoot, Survey>;
  discovery: StampedDiscovery;
  registry?: SkillRegistry;
}

/** Finds the skills in a list of folders. Keep it and call it again: only changed files are read. */
export class SkillLoader {
  readonly #roots: SkillRoot[];
  readonly #cache: MetadataCache | undefined;
  readonly #confineTo: string | undefined;
  readonly #watches: Map<SkillRoot, SurveyWatch>;
  #last: Result | undefined;

  constructor({ roots, cache, confineTo, watch }: LoaderOptions) {
    this.#roots = roots.map((root) => ({ ...root, path: resolve(root.path) }));
    this.#cache = cache;
    this.#confineTo = confineTo && realPathOf(confineTo);
    this.#watches = new Map(watch ? this.#roots.map((root) => [root, new SurveyWatch()]) : []);
  }

  /** The library as it is now: the same object as last time if nothing has changed. */
  load(): SkillRegistry {
    const result = this.#refresh();
    result.registry ??= new SkillRegistry(result.discovery);
    return result.registry;
  }

  /** The step before `load`, for a host that holds skills back before it builds a `SkillRegistry`. */
  discover(): StampedDiscovery {
    return this.#refresh().discovery;
  }

  /** Stops watching. The loader still works. */
  close(): void {
    for (const watch of this.#watches.values()) watch.close();
  }

  #refresh(): Result {
    const last = this.#last;
    const surveys = new Map(this.#roots.map((root) => [root, this.#survey(root)]));
    if (last && this.#roots.every((root) => surveys.get(root) === last.surveys.get(root))) return last;
    this.#last = { surveys, discovery: discoveryOf(surveys) };
    return this.#last;
  }

  #survey(root: SkillRoot): Survey {
    const confineTo = root.scope === "project" ? this.#confineTo : undefined;
    const key = JSON.stringify([root, realPathOf(root.path), confineTo]);
    const earlier = this.#last?.surveys.get(root) ?? this.#cache?.read(key);
    if (earlier && (this.#watches.get(root)?.isCurrent(earlier) ?? isCurrent(earlier))) return earlier;
    const survey = surveyOf(new Walk(root, { confineTo }), earlier);
    this.#cache?.write(key, survey);
    return survey;
  }
}

function discoveryOf(surveys: Map<SkillRoot, Survey>): StampedDiscovery {
  const stamps = new Map<string, string>();
  const seen = new Set<string>();
  const parts = [...surveys].map(([root, survey]) => {
    const files = survey.files.filter(({ path, real = path }) => !seen.has(real));
    for (const { path, real = path, stamp } of files) {
      seen.add(real);
      stamps.set(path, stamp);
    }
    return identify({ ...survey, files }, root);
  });
  const skills = parts.flatMap((part) => part.skills);
  return { skills, diagnostics: parts.flatMap((part) => part.diagnostics), stamps };
}
