import { createHash } from "node:crypto";
import { type EvalCase, MIN_CASES } from "@metier/evals";

/** The fewest different tasks that can be split: those held out, and two to work on. */
export const MIN_TO_SPLIT = MIN_CASES + 2;

/** The cases that an editor may learn from, and those that judge its work. */
export interface Split {
  working: EvalCase[];
  heldOut: EvalCase[];
}

/** Names a case by its task alone, so that renumbering it or mending its checks does not make it a new one. */
export function caseKey({ prompt, files }: Pick<EvalCase, "prompt" | "files">): string {
  const hash = createHash("sha256").update(prompt.normalize().toLowerCase().replace(/\s+/g, " ").trim());
  for (const { bytes } of files) hash.update(bytes);
  return hash.digest("hex").slice(0, 16);
}

/**
 * Holds out half of the tasks and at least `MIN_CASES`, the same ones in whatever order they come. Cases with one
 * task stay together, and one that the skill was `tuned` on is never held out. Undefined if there are too few.
 */
export function splitCases(cases: readonly EvalCase[], tuned: ReadonlySet<string>): Split | undefined {
  const tasks = new Map(cases.map((each) => [caseKey(each), each]));
  const unseen = [...tasks.keys()].filter((key) => !tuned.has(key)).sort();
  if (tasks.size < MIN_TO_SPLIT || unseen.length < MIN_CASES) return undefined;
  // Tasks that must not load the skill are spread among the others, so that both sides get their share.
  const spread = [true, false]
    .map((mustSkip) => unseen.filter((key) => (tasks.get(key)?.load?.expected === false) === mustSkip))
    .flatMap((keys) => keys.map((key, rank) => ({ key, at: (rank + 0.5) / keys.length })))
    .sort((a, b) => a.at - b.at);
  const held = new Set(spread.slice(0, Math.max(MIN_CASES, Math.ceil(tasks.size / 2))).map(({ key }) => key));
  return {
    working: cases.filter((each) => !held.has(caseKey(each))),
    heldOut: cases.filter((each) => held.has(caseKey(each))),
  };
}
