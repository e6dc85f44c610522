import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Diagnostic, isWithin, type Scope, type Skill, slugOf } from "@metier/skills";
import type { LibraryView } from "../discovery/view.ts";
import type { SkillPlace } from "../folders/places.ts";

/** A file that was meant as a skill and does not load. Pass its `id` and `at` to read or change it. */
export interface LeftOutFile {
  path: string;
  id: string;
  scope: Scope;
  /** Its skill's Markdown file. That is `path`, unless `path` is misnamed or lies beside the file that is read. */
  at: string;
}

/** The files that are shadowed, held back, broken or misnamed, each with the place of its skill. */
export function leftOutFiles(view: LibraryView): { path: string; skill: SkillPlace }[] {
  const { registry } = view;
  const parsed = registry.onDisk();
  const known = new Set(parsed.map(({ path }) => path));
  const unparsed = registry.diagnostics.filter((each) => !known.has(each.path) && wasMeantAsSkill(each));
  return [
    ...[...registry.leftOut.keys()].map((skill) => ({ path: skill.path, skill })),
    ...[...new Map(unparsed.map((each) => [each.path, each])).values()].flatMap((problem) => {
      const skill = placeFor(view, parsed, problem);
      return skill ? [{ path: problem.path, skill }] : [];
    }),
  ];
}

function wasMeantAsSkill({ code, severity, path }: Diagnostic): boolean {
  return code === "misnamed" || code === "shadowed" || (severity === "error" && /\.md$/i.test(path));
}

function placeFor(
  { roots }: LibraryView,
  parsed: Skill[],
  { code, path }: Diagnostic,
): SkillPlace | undefined {
  const root = roots.find((each) => isWithin(path, each.path));
  if (!root || !statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const [folder, name] = [dirname(path), basename(path).toLowerCase()];
  if (code === "shadowed") return parsed.find((each) => dirname(each.path) === folder);
  const { scope, plugin } = root;
  const ownsFolder = code === "misnamed" || name === "skill.md" || name === "_index.md";
  if (!ownsFolder || folder === root.path)
    return { id: slugOf(name.replace(/\.md$/, "")) || "skill", path, scope, plugin, shape: "card" };
  const main = code === "misnamed" ? join(folder, "SKILL.md") : path;
  const shape = name === "_index.md" ? "domain" : "folder";
  return { id: slugOf(basename(folder)) || "skill", path: main, scope, plugin, shape };
}
