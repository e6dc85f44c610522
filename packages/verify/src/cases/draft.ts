import { existsSync, readFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { MetierError } from "@metier/core";
import { draftCases } from "@metier/evals";
import { readSkillFiles, type Skill, skillDigest } from "@metier/skills";
import writeFileAtomic from "write-file-atomic";
import { refuseBlocked } from "../blocks.ts";
import type { VerifyContext } from "../context.ts";
import type { DraftOptions, EvalDraft } from "../types.ts";
import { evalPlaceOf } from "./files.ts";

const MAX_COUNT = 50;

/** Has the model propose cases for a skill. Nothing is written until `apply`. */
export async function draftEvals(
  { library, drafterFor }: VerifyContext,
  skill: Skill,
  options: DraftOptions,
): Promise<EvalDraft> {
  const { count = 10, signal = new AbortController().signal } = options;
  if (!Number.isInteger(count) || count < 1 || count > MAX_COUNT)
    throw new MetierError("bad-option", `count must be a whole number from 1 to ${MAX_COUNT}.`);
  if (skill.scope === "bundled" || skill.plugin)
    throw new MetierError(
      "read-only",
      `${skill.id} ships with ${skill.plugin ? "a plugin" : "Metier"}. Copy it into a skills folder of yours first.`,
    );
  await refuseBlocked(library, skill);
  const { cases: file, root } = evalPlaceOf(skill);
  const current = (): string | undefined => (existsSync(file) ? readFileSync(file, "utf8") : undefined);
  const [before, basedOn] = [current(), skillDigest(readSkillFiles(skill).files)];
  const described = { name: skill.id, text: readFileSync(skill.path, "utf8") };
  const { model, requests } = await drafterFor(skill, options);
  const { text, cases, dropped } = await draftCases(model, described, {
    path: file,
    root,
    count,
    requests,
    signal,
  });
  const drafted = {
    id: skill.id,
    file,
    dropped,
    cases: cases.map(({ id, prompt, assertions, checks }) => ({ id, prompt, assertions, checks })),
  };
  const summary = `Add model-written cases to ${file}`;

  if (skill.shape !== "card") {
    const plan = await library.changes.planEdit(skill.id, {
      files: { "evals/evals.json": text },
      basedOn,
    });
    return {
      ...drafted,
      preview: { ...plan.preview, summary },
      apply: async () => void (await plan.apply()),
    };
  }
  // A card's cases are not among its files, so they are no change to the card.
  return {
    ...drafted,
    preview: { summary, blocks: [{ kind: "text", text }] },
    async apply() {
      if (current() !== before)
        throw new MetierError("stale-plan", `${file} has changed since. Draft again.`);
      await mkdir(dirname(file), { recursive: true });
      await writeFileAtomic(file, text);
    },
  };
}
