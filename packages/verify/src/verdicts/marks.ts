import { casesDigest, type Suite } from "@metier/evals";
import type { Library, LibraryView, SkillPlace } from "@metier/library";
import { contentDigest, readSkillFiles, type Skill, skillDigest, type VerdictMark } from "@metier/skills";
import type { VerdictEntry } from "@metier/store";
import type { TreeFile } from "@metier/versioning";
import { baselineDigest } from "../baseline/baseline.ts";
import { ownSuite, regressionSuites } from "../cases/files.ts";
import { familyDigest } from "../family.ts";
import type { Verdict } from "../types.ts";
import { AUDIT_ONLY, filesHash, relativesHash, shortHash, stalenessHash } from "./hashes.ts";
import { readVerdict } from "./read.ts";
import type { VerdictStorage, Verdicts } from "./storage.ts";

type Sources = { library: Library; verdicts: VerdictStorage };

/** Tells whether a stored verdict holds for a skill as it is now. */
type FreshnessTest = (entry: VerdictEntry) => boolean;

/** A skill's stored verdicts, the newest first. */
export async function verdictsOf(sources: Sources, skill: SkillPlace): Promise<VerdictMark[]> {
  return (await marksOf(sources, [skill], undefined, (entries) => entries)).get(skill.path) ?? [];
}

/** Each skill's verdict by its path: the newest that holds for what is on disk, else the newest, which is stale. */
export async function latestVerdicts(
  sources: Sources,
  skills: readonly SkillPlace[],
  view?: LibraryView,
): Promise<Map<string, VerdictMark>> {
  const found = await marksOf(sources, skills, view, (entries, isFresh) => {
    const fresh = entries.find(isFresh);
    return fresh ? [fresh] : entries.filter(({ digest }) => digest !== AUDIT_ONLY).slice(0, 1);
  });
  return new Map([...found].flatMap(([path, marks]) => marks.map((mark) => [path, mark])));
}

/** Only the verdicts that `choose` picks have their reports read. */
async function marksOf(
  { library, verdicts }: Sources,
  skills: readonly SkillPlace[],
  view: LibraryView | undefined,
  choose: (entries: VerdictEntry[], isFresh: FreshnessTest) => VerdictEntry[],
): Promise<Map<string, VerdictMark[]>> {
  const found = new Map<string, VerdictMark[]>();
  const store = await verdicts.existing();
  const all = store?.entries() ?? [];
  if (!store || all.length === 0) return found;
  const subjectOf = await library.records.keys();
  const testFor = freshnessTests(library, view ?? (await library.read()), store);
  for (const skill of skills) {
    const subject = subjectOf(skill);
    const entries = all.filter((entry) => entry.subject === subject);
    if (entries.length === 0) continue;
    const isFresh = await testFor(skill);
    const marks = choose(entries, isFresh).map((entry) =>
      markOf(entry, readVerdict(store, entry.id), isFresh(entry)),
    );
    found.set(skill.path, marks);
  }
  return found;
}

function markOf(
  { id, recommendation, createdAt }: VerdictEntry,
  verdict: Verdict | undefined,
  isFresh: boolean,
): VerdictMark {
  const measured = verdict?.model ? { model: verdict.model, rule: verdict.rule } : {};
  return { verdictId: id, recommendation, createdAt, stale: !isFresh, ...measured };
}

function freshnessTests(
  library: Library,
  view: LibraryView,
  store: Verdicts,
): (place: SkillPlace) => Promise<FreshnessTest> {
  const byPath = new Map<string, Skill>(view.registry.onDisk().map((skill) => [skill.path, skill]));
  let regression: Suite[] | undefined;
  const suiteDigest = (skill: Skill): string | undefined => {
    try {
      regression ??= regressionSuites(library.folders.projectRoot);
      return casesDigest([ownSuite(skill), ...regression].flatMap(({ cases }) => cases));
    } catch {
      // No verdict holds for cases that cannot be read.
      return undefined;
    }
  };

  async function measuredTest(skill: Skill, files: TreeFile[], suite: string): Promise<FreshnessTest> {
    const content = contentDigest(files);
    const baseline = await baselineDigest(library, view, skill, content);
    const current = stalenessHash({
      skill: filesHash(files),
      relatives: relativesHash(view, skill),
      baseline,
      suite,
    });
    // Version 0.1 hashed neither run bits nor the baseline, which only its report has.
    const earlier = shortHash(content, familyDigest(view, skill), suite);
    const hasSameBaseline = (verdict?: Verdict): boolean =>
      verdict?.against.kind === "ref" || verdict?.digests.baseline === baseline;
    return ({ id, digest }) =>
      digest === current || (digest === earlier && hasSameBaseline(store.report(id)));
  }

  return async (place) => {
    const { files } = readSkillFiles(place);
    const skill = byPath.get(place.path);
    const suite = skill && suiteDigest(skill);
    const holdsAsMeasured = skill && suite ? await measuredTest(skill, files, suite) : () => false;
    // The gate's verdict depends on the skill's own files alone, whatever its family and the suites are.
    const whole = skillDigest(files);
    return (entry) => entry.digest === whole || holdsAsMeasured(entry);
  };
}
