import { existsSync } from "node:fs";
import { MetierError } from "@metier/core";
import { readSkillFiles } from "@metier/skills";
import { filesHash } from "../verdicts/hashes.ts";
import type { Inputs } from "./inputs.ts";

const LOOK_EVERY_MS = 500;

/**
 * Does work on a skill, and stops it with `withdrawn` once any process has removed the skill or reverted it to its
 * baseline: nobody is then waiting for the answer. An edit stops nothing.
 */
export async function unlessWithdrawn<Result>(
  { skill, hashes }: Pick<Inputs, "skill" | "hashes">,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const look = (): string | undefined => {
    if (!existsSync(skill.path)) return "taken away";
    const hash = filesHash(readSkillFiles(skill).files);
    return hash === hashes.baseline && hash !== hashes.skill ? "reverted" : undefined;
  };
  const withdrawn = new AbortController();
  let last: string | undefined;
  const timer = setInterval(() => {
    try {
      const fate = look();
      // It takes two looks, since an editor may take a file away for a moment to save it.
      if (fate && last)
        withdrawn.abort(new MetierError("withdrawn", `Stopped, since ${skill.id} was ${fate} meanwhile.`));
      last = fate;
    } catch {
      // The files are changing under the look. The next one will tell.
    }
  }, LOOK_EVERY_MS);
  try {
    return await work(AbortSignal.any([signal, withdrawn.signal]));
  } catch (error) {
    throw withdrawn.signal.aborted ? withdrawn.signal.reason : error;
  } finally {
    clearInterval(timer);
  }
}
