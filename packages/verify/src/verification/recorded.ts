import { describeError, MetierError } from "@metier/core";
import type { Library } from "@metier/library";
import type { Verdict } from "../types.ts";
import { decidingRecord, recordOf, verdictFrom } from "../verdicts/record.ts";
import type { Inputs } from "./inputs.ts";
import type { Job } from "./job.ts";

/** Adds a verdict to its skill's evidence file. A skill outside the project has none, which a warning says. */
export async function saveRecord(
  { records }: Library,
  { skill, hashes }: Inputs,
  verdict: Verdict,
): Promise<Verdict> {
  try {
    return { ...verdict, recordedIn: await records.addVerdict(skill, recordOf(verdict, hashes.skill)) };
  } catch (error) {
    const { code, message } = describeError(error);
    if (code !== "not-shared") throw error;
    return { ...verdict, warnings: [...verdict.warnings, `The verdict is not recorded. ${message}`] };
  }
}

/** The recorded verdict for exactly this content, these cases and this baseline. Throws, naming what differs, if there is none. */
export async function findRecorded(
  { records }: Library,
  { base, isElsewhere }: Job,
  inputs: Inputs,
): Promise<Verdict> {
  const { skill, digests, hashes, against } = inputs;
  const { path, verdicts, problem } = await records.recordedVerdicts(skill);
  if (problem) throw new MetierError("broken-evidence", problem);
  const ofContent = verdicts.filter(
    ({ content, files }) => content === digests.skill && files === hashes.skill,
  );
  const ofCases = ofContent.filter(({ cases }) => cases === digests.suite);
  const record = decidingRecord(ofCases.filter(({ baseline }) => baseline === digests.baseline));
  if (record) return { ...verdictFrom(record, skill, against), recordedIn: path };

  const cause = (): string => {
    if (ofCases.length > 0) return "Its recorded verdict is against another baseline.";
    if (ofContent.length > 0)
      return "Its cases or a regression suite have changed since its verdict was recorded.";
    return verdicts.length > 0
      ? "It has changed since its verdict was recorded."
      : "It has no recorded verdict.";
  };
  const command = `metier skill verify${isElsewhere ? "" : ` ${skill.id}`}${base ? ` --base ${base.ref}` : ""} --record`;
  throw new MetierError("not-recorded", `${cause()} Commit what this writes: ${command}`);
}
