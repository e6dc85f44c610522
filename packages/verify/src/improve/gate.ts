import { scanFiles } from "@metier/library";
import { type Finding, isEval } from "@metier/skills";
import type { Draft } from "./edits.ts";

/** Why the gate blocks a draft, if it blocks more than in `start`, whose blocks a person has accepted. */
export async function newBlock(start: Draft, draft: Draft): Promise<string | undefined> {
  const blocks = await blocksOf(draft);
  if (blocks.length === 0) return undefined;
  const accepted = await blocksOf(start);
  const count = (findings: Finding[], { rule, file }: Finding): number =>
    findings.filter((each) => each.rule === rule && each.file === file).length;
  const added = blocks.find((block) => count(blocks, block) > count(accepted, block));
  return added && `The gate blocks it, in ${added.file}: ${added.message}`;
}

async function blocksOf({ files }: Draft): Promise<Finding[]> {
  const { findings } = await scanFiles({ files: files.filter((file) => !isEval(file)) });
  return findings.filter(({ severity }) => severity === "block");
}
