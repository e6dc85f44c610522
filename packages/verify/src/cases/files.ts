import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { readSuite, type Suite } from "@metier/evals";
import type { Skill } from "@metier/skills";

/** Where a skill's eval files are, and the folder that their inputs may come from. */
export interface EvalPlace {
  cases: string;
  queries: string;
  root: string;
}

/** `evals/` in the skill's folder. A card has no folder, so its files are in `evals/<card>/` beside it. */
export function evalPlaceOf({ path, shape }: Pick<Skill, "path" | "shape">): EvalPlace {
  const evals = join(dirname(path), "evals");
  const folder = shape === "card" ? join(evals, basename(path, extname(path))) : evals;
  return {
    cases: join(folder, "evals.json"),
    queries: join(folder, "eval_queries.json"),
    root: shape === "card" ? folder : dirname(path),
  };
}

/** The folder of a project's regression suites. */
export function regressionFolder(projectRoot: string): string {
  return join(projectRoot, ".metier", "evals");
}

/** A skill's own cases; none if it has no eval file. */
export function ownSuite(skill: Skill): Suite {
  const { cases, root } = evalPlaceOf(skill);
  return existsSync(cases) ? readSuite(cases, { root, skill: skill.id }) : { cases: [], warnings: [] };
}

/** The project's regression cases, which run beside those of any skill. */
export function regressionSuites(projectRoot: string): Suite[] {
  const folder = regressionFolder(projectRoot);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => /^[^.].*\.json$/i.test(name))
    .sort()
    .map((name) => readSuite(join(folder, name), { root: projectRoot, regression: true }));
}
