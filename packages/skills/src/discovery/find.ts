import { existsSync, statSync } from "node:fs";
import { basename, dirname, extname, resolve } from "node:path";
import { type Discovery, identify } from "./identify.ts";
import { isDomainIndex, isSkillFile } from "./names.ts";
import { surveyOf } from "./survey.ts";
import { type Candidate, Walk } from "./walk.ts";

/** Every skill at or below a file or folder, shadowed or not. Links may not leave `confineTo`, a real path. */
export function findSkills(path: string, options: { confineTo?: string } = {}): Discovery {
  const target = resolve(path);
  const name = basename(target);
  const isFile = existsSync(target) && !statSync(target).isDirectory();
  if (isFile && !isSkillFile(name) && !isDomainIndex(name)) {
    const card: Candidate = {
      path: target,
      stamp: "",
      shape: "card",
      placeName: basename(name, extname(name)),
    };
    return identify(surveyOf({ candidates: [card], places: [], diagnostics: [] }), { scope: "extra" });
  }
  const root = { path: isFile ? dirname(target) : target, scope: "extra" } as const;
  return identify(surveyOf(new Walk(root, { ...options, anyFolder: true })), { scope: "extra" });
}
