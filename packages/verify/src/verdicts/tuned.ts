import type { Library } from "@metier/library";
import type { Skill } from "@metier/skills";
import type { Verdicts } from "./storage.ts";

/** The keys of the cases that a skill, as it is on disk, was tuned on. Going back to an earlier content undoes a tuning. */
export async function tunedCases({ records }: Library, store: Verdicts, skill: Skill): Promise<Set<string>> {
  const offers = store.improvements((await records.keys())(skill)).filter(({ offered }) => offered);
  if (offers.length === 0) return new Set();
  const { versions, content } = await records.inspect(skill);
  const contents = [...versions.map(({ details }) => details.content), content];
  const lineage = contents.slice(0, contents.indexOf(content) + 1);
  return new Set(
    offers.filter(({ offered }) => offered && lineage.includes(offered)).flatMap(({ working }) => working),
  );
}
