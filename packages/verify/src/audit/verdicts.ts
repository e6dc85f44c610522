import { contentDigest, readSkillFiles, type Skill } from "@metier/skills";
import type { VerifyContext } from "../context.ts";
import type { Verdict } from "../types.ts";
import { recordsOf } from "../verdicts/marks.ts";
import { readVerdict } from "../verdicts/read.ts";
import { verdictFrom } from "../verdicts/record.ts";

/** By each skill's path, the newest measured verdict on its present text. One against its absence comes first. */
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
    const digest = contentDigest(readSkillFiles(skill).files);
    const current = [
      ...entries
        .flatMap(({ id }) => (store && readVerdict(store, id)) ?? [])
        .filter(({ outcome }) => outcome === "measured"),
      ...records.toReversed().map((record) => verdictFrom(record, skill)),
    ].filter(({ digests }) => digests.skill === digest);
    const verdict = current.find(({ against }) => against.kind === "absence") ?? current[0];
    if (verdict) found.set(skill.path, verdict);
  }
  return found;
}
