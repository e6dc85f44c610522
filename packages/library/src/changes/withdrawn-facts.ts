import { foldLedger, LEARNED_PREFIX, learnedSkillId, statesFact } from "@metier/skills";
import { readLedger } from "@metier/store";
import type { TreeFile } from "@metier/versioning";
import type { Intent } from "../apply/intent.ts";
import type { Folders } from "../folders/folders.ts";
import { printable } from "../printable.ts";

/** A note for each withdrawn fact that an earlier version of a learned skill would bring back. */
export function withdrawnFactNotes({ projectRoot }: Folders, { skill, state, files }: Intent): string[] {
  if (!skill.id.startsWith(LEARNED_PREFIX)) return [];
  const statedIn = (tree: readonly TreeFile[]) =>
    statesFact(new TextDecoder().decode(tree.find(({ path }) => path === "SKILL.md")?.bytes));
  const [before, after] = [statedIn(state.files), statedIn(files)];
  // Whether a fact is withdrawn does not depend on the threshold.
  return foldLedger(readLedger(projectRoot), 1)
    .facts.filter((fact) => fact.status === "withdrawn" && learnedSkillId(fact.topic) === skill.id)
    .filter((fact) => after(fact) && !before(fact))
    .map(({ statement }) => `This brings back a fact that was withdrawn: ${printable(statement)}`);
}
