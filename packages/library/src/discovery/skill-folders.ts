import { dirname } from "node:path";
import { isWithin, realPathOf, type Skill, type SkillRegistry } from "@metier/skills";
import type { LibraryView } from "./view.ts";

const realFiles = new WeakMap<SkillRegistry, Map<string, Skill>>();

/** Where the skills really are: the roots, and the targets of linked skills. Tools may read these and never write them. */
export function skillFolders({ registry, roots, trusted }: LibraryView, projectRoot: string): string[] {
  const isHeldBack = (root: LibraryView["roots"][number]): boolean =>
    root.scope === "project" && !trusted && !isWithin(realPathOf(root.path), projectRoot);
  // With `--skills-dir .` it is the skills that are guarded, not the whole project.
  const holdsProject = (path: string): boolean => isWithin(projectRoot, realPathOf(path));
  // A plugin's skills run the scripts beside them, through `${CLAUDE_PLUGIN_ROOT}`.
  const paths = roots.filter((root) => !isHeldBack(root)).map(({ path, plugin }) => plugin?.root ?? path);
  const folders = [...new Set(paths)].filter((path) => !holdsProject(path));
  const realFolders = folders.map(realPathOf);
  const isCovered = (path: string): boolean => realFolders.some((folder) => isWithin(path, folder));
  const linked = [...skillsByRealFile(registry)].flatMap(([file, skill]) => {
    if (isCovered(file)) return [];
    return skill.shape === "card" ? [file] : [realPathOf(dirname(skill.path)), file];
  });
  return [...folders, ...new Set(linked.filter((path) => !isCovered(path)))];
}

/** Each skill by the path of its Markdown file, links resolved. */
export function skillsByRealFile(registry: SkillRegistry): ReadonlyMap<string, Skill> {
  const files =
    realFiles.get(registry) ?? new Map(registry.all().map((skill) => [realPathOf(skill.path), skill]));
  realFiles.set(registry, files);
  return files;
}
