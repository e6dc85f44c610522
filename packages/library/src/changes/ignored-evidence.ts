import { relative } from "node:path";
import type { Intent } from "../apply/intent.ts";
import { openEvidence } from "../evidence/folder.ts";
import { isRepository } from "../folders/folders.ts";
import { runGit } from "../git/git.ts";
import type { PlanContext } from "./context.ts";

/** A note for a trial that git would share without its evidence file, as when all of `.metier` is ignored. */
export async function ignoredEvidenceNotes(
  context: PlanContext,
  intents: readonly Intent[],
): Promise<string[]> {
  const { projectRoot: cwd, env } = context;
  const trial = intents.find(({ status, removed }) => status === "trial" && !removed);
  const file = trial && openEvidence(context).fileFor(trial.skill);
  if (!file || file.skill.startsWith(".metier/") || !isRepository(cwd)) return [];
  const [evidence, skill] = [relative(cwd, file.path), relative(cwd, trial.skill.path)];
  const input = `${evidence}\0${skill}\0`;
  const ignored = await runGit(["check-ignore", "--stdin", "-z"], { cwd, env, input }).then(String, () => "");
  return ignored === `${evidence}\0`
    ? [
        "Git ignores .metier/evidence, so in a clone this would count as promoted. Take that folder out of .gitignore.",
      ]
    : [];
}
