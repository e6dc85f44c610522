import type { Library, LibraryView } from "@metier/library";
import { contentDigest, readSkillFiles, type Skill } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import type { SkillContent } from "../compare/arm.ts";
import { type AgentRunner, isOtherAgent } from "../runner.ts";
import type { Against } from "../types.ts";
import type { BaseRef } from "./base-ref.ts";

/** What the user would have without this change. It is never a trial. */
export async function baselineFor(
  { records }: Library,
  { base, view, runner }: { base?: BaseRef; view: LibraryView; runner: AgentRunner },
  skill: Skill,
  candidate: readonly TreeFile[],
): Promise<{ baseline: SkillContent | undefined; against: Against }> {
  if (base) {
    const baseline = await base.contentOf(skill);
    if (baseline) return { baseline, against: { kind: "ref", ref: base.ref } };
  } else {
    const promoted = await records.baseline(skill);
    if (promoted)
      return { baseline: { files: promoted.files }, against: { kind: "version", version: promoted.version } };
  }

  // A ref's answer is the same on every machine, and another agent has the skill's namesakes hidden from both arms.
  const fallsBack = !base && !isOtherAgent(runner);
  const shadowed = fallsBack && (await shadowedContent(records, view, skill, contentDigest(candidate)));
  if (shadowed) return { baseline: shadowed, against: { kind: "shadowed", path: shadowed.standIn.path } };
  return { baseline: undefined, against: { kind: "absence" } };
}

/** The digest of what `baselineFor` would choose on Metier's agent without a git ref, or null for no skill. It takes no lock. */
export async function baselineDigest(
  { records }: Library,
  view: LibraryView,
  skill: Skill,
  content: string,
): Promise<string | null> {
  const promoted = await records.baselineDigest(skill, content);
  if (promoted) return promoted;
  const shadowed = await shadowedContent(records, view, skill, content);
  return shadowed ? contentDigest(shadowed.files) : null;
}

async function shadowedContent(
  records: Library["records"],
  view: LibraryView,
  skill: Skill,
  content: string,
): Promise<Required<SkillContent> | undefined> {
  const shadowed = [...view.registry.leftOut]
    .filter(([other, { code }]) => code === "shadowed" && other.id === skill.id && !other.parent)
    .map(([other]) => other);
  const trials = await records.trialsAmong(shadowed);
  for (const standIn of shadowed.filter(({ path }) => !trials.has(path))) {
    const { files } = readSkillFiles(standIn);
    // A copy kept for another agent is the same skill, not something to fall back on.
    if (contentDigest(files) !== content) return { files, standIn };
  }
  return undefined;
}
