import { casesDigest, type Suite } from "@metier/evals";
import type { Library, LibraryView, SkillPlace } from "@metier/library";
import { contentDigest, readSkillFiles, type Skill, skillDigest, type VerdictMark } from "@metier/skills";
import { ownSuite, regressionSuites } from "../cases/files.ts";
import { familyDigest } from "../family.ts";
import { stalenessHash } from "./hashes.ts";
import type { VerdictStorage } from "./storage.ts";

type Sources = { library: Library; verdicts: VerdictStorage };

/** Returns a look-up of a skill's stored verdicts, the latest first. */
export async function verdictReader(
  { library, verdicts }: Sources,
  view?: LibraryView,
): Promise<(skill: SkillPlace) => VerdictMark[]> {
  const all = (await verdicts.existing())?.entries() ?? [];
  if (all.length === 0) return () => [];
  const subjectOf = await library.records.keys();
  const hashNow = stalenessHasher(view ?? (await library.read()), library.folders.projectRoot);
  return (skill) => {
    const subject = subjectOf(skill);
    const entries = all.filter((entry) => entry.subject === subject);
    if (entries.length === 0) return [];
    const { files } = readSkillFiles(skill);
    // The gate's verdict depends on the skill's own files alone, whatever its family and the suites are.
    const current = [skillDigest(files), hashNow(skill, contentDigest(files))];
    return entries.map(({ id, recommendation, createdAt, digest }) => ({
      verdictId: id,
      recommendation,
      createdAt,
      stale: !current.includes(digest),
    }));
  };
}

/** Returns a function that gives a skill's staleness hash as of now, or nothing if its cases cannot be read. */
function stalenessHasher(
  view: LibraryView,
  projectRoot: string,
): (place: SkillPlace, content: string) => string | undefined {
  const byPath = new Map<string, Skill>(view.registry.onDisk().map((skill) => [skill.path, skill]));
  let regression: Suite[] | undefined;
  return ({ path }, content) => {
    const skill = byPath.get(path);
    if (!skill) return undefined;
    try {
      regression ??= regressionSuites(projectRoot);
      const suite = casesDigest([ownSuite(skill), ...regression].flatMap(({ cases }) => cases));
      return stalenessHash({ skill: content, family: familyDigest(view, skill), suite });
    } catch {
      return undefined;
    }
  };
}

/** Each skill's verdict by its path: the latest that holds for what is on disk, else the latest, which is stale. */
export async function latestVerdicts(
  sources: Sources,
  skills: readonly SkillPlace[],
  view?: LibraryView,
): Promise<Map<string, VerdictMark>> {
  const marksOf = await verdictReader(sources, view);
  const found = new Map<string, VerdictMark>();
  for (const skill of skills) {
    const marks = marksOf(skill);
    const mark = marks.find(({ stale }) => !stale) ?? marks[0];
    if (mark) found.set(skill.path, mark);
  }
  return found;
}
