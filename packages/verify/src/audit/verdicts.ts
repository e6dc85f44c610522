import { casesDigest } from "@metier/evals";
import { contentDigest, readSkillFiles, type Skill } from "@metier/skills";
import { ownSuite, regressionSuites } from "../cases/files.ts";
import type { VerifyContext } from "../context.ts";
import type { Verdict } from "../types.ts";
import { withoutWeakerRetries } from "../verdicts/attempts.ts";
import { filesHash } from "../verdicts/hashes.ts";
import { recordsOf } from "../verdicts/marks.ts";
import { readVerdict } from "../verdicts/read.ts";
import { verdictFrom } from "../verdicts/record.ts";

/** By each skill's path, the newest measured verdict on its present files and cases. One against its absence comes first. */
export async function measuredVerdicts(
  { library, verdicts }: Pick<VerifyContext, "library" | "verdicts">,
  skills: readonly Skill[],
): Promise<Map<string, Verdict>> {
  const found = new Map<string, Verdict>();
  const store = await verdicts.existing();
  const all = store?.entries() ?? [];
  const subjectOf = await library.records.keys();
  for (const skill of skills) {
    const subject = all.length > 0 && subjectOf(skill);
    const entries = all.filter((entry) => entry.subject === subject);
    const records = await recordsOf(library, skill);
    if (entries.length + records.length === 0) continue;
    const stored = entries
      .flatMap(({ id }) => (store && readVerdict(store, id)) ?? [])
      .filter(({ outcome }) => outcome === "measured");
    const attempts = [...records.map((record) => verdictFrom(record, skill)), ...stored.reverse()];
    const current = withoutWeakerRetries(
      attempts.filter(describesNow(skill, library.folders.projectRoot)),
    ).reverse();
    const verdict = current.find(({ against }) => against.kind === "absence") ?? current[0];
    if (!verdict) continue;
    // Drafts that the skill has since saved as its own are drafts no more.
    const isSaved = verdict.draftedIn !== undefined && ownSuite(skill).cases.length > 0;
    found.set(skill.path, isSaved ? { ...verdict, draftedIn: undefined } : verdict);
  }
  return found;
}

/** Tests whether a verdict is about a skill as it is now, whatever its baseline was. */
function describesNow(skill: Skill, projectRoot: string): (verdict: Verdict) => boolean {
  const { files } = readSkillFiles(skill);
  const [content, hash] = [contentDigest(files), filesHash(files)];
  try {
    const { cases } = ownSuite(skill);
    const suite = casesDigest([...cases, ...regressionSuites(projectRoot).flatMap((each) => each.cases)]);
    // A skill without cases was measured on drafted ones, which lie outside it.
    return ({ digests }) =>
      digests.skill === content &&
      (digests.files ?? hash) === hash &&
      (cases.length === 0 || digests.suite === suite);
  } catch {
    // No verdict holds for cases that cannot be read.
    return () => false;
  }
}
