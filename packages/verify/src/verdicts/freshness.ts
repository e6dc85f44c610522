import { casesDigest, type Suite } from "@metier/evals";
import type { Library, LibraryView, RecordedVerdict, SkillPlace } from "@metier/library";
import { contentDigest, readSkillFiles, type Skill, skillDigest } from "@metier/skills";
import type { VerdictEntry } from "@metier/store";
import type { TreeFile } from "@metier/versioning";
import { baselineDigest } from "../baseline/baseline.ts";
import { ownSuite, regressionSuites } from "../cases/files.ts";
import { familyDigest } from "../family.ts";
import type { Verdict } from "../types.ts";
import { filesHash, relativesHash, shortHash, stalenessHash } from "./hashes.ts";
import type { Verdicts } from "./storage.ts";

/** Tells whether a verdict holds for a skill as it is now. */
export interface Freshness {
  ofStored(entry: Pick<VerdictEntry, "id" | "digest">): boolean;
  ofRecorded(record: RecordedVerdict): boolean;
}

const NONE_HOLDS: Freshness = { ofStored: () => false, ofRecorded: () => false };

/** Returns the tests for any skill of a view. The regression suites are read once for all. */
export function freshnessIn(
  library: Library,
  view: LibraryView,
  store: Verdicts | undefined,
): (place: SkillPlace) => Promise<Freshness> {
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

  async function ofMeasured(skill: Skill, files: TreeFile[], suite: string): Promise<Freshness> {
    const [content, hash, family] = [contentDigest(files), filesHash(files), familyDigest(view, skill)];
    const baseline = await baselineDigest(library, view, skill, content);
    const parts = { skill: hash, relatives: relativesHash(view, skill), baseline, suite };
    const current = stalenessHash(parts);
    // A revert brings a text's verdicts back with it, though the discarded edit may now be its baseline.
    const isRestored = await library.records.isRestored(skill, content);
    const beforeRevert = (id: string): string | false =>
      isRestored && stalenessHash({ ...parts, baseline: store?.report(id)?.digests.baseline ?? null });
    // Version 0.1 hashed neither run bits nor the baseline, which only its report has.
    const earlier = shortHash(content, family, suite);
    const hasSameBaseline = (verdict?: Verdict): boolean =>
      verdict?.against.kind === "ref" || verdict?.digests.baseline === baseline;
    return {
      ofStored: ({ id, digest }) =>
        digest === current ||
        digest === beforeRevert(id) ||
        (digest === earlier && hasSameBaseline(store?.report(id))),
      ofRecorded: (record) =>
        record.files === hash &&
        record.family === family &&
        record.cases === suite &&
        // A clone knows no baseline for a skill that people only ever edited by hand.
        (record.baseline === baseline || isRestored || (baseline === null && record.ref !== undefined)),
    };
  }

  return async (place) => {
    const { files } = readSkillFiles(place);
    const skill = byPath.get(place.path);
    const suite = skill && suiteDigest(skill);
    const measured = skill && suite ? await ofMeasured(skill, files, suite) : NONE_HOLDS;
    // The gate's verdict depends on the skill's own files alone, whatever its family and the suites are.
    const whole = skillDigest(files);
    return { ...measured, ofStored: (entry) => entry.digest === whole || measured.ofStored(entry) };
  };
}
