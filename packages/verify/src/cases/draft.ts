import { readFileSync } from "node:fs";
import { MetierError } from "@metier/core";
import { type CaseForm, draftCases, readForms } from "@metier/evals";
import type { Skill } from "@metier/skills";
import { refuseBlocked } from "../blocks.ts";
import type { VerifyContext } from "../context.ts";
import type { DraftOptions, EvalDraft } from "../types.ts";
import { evalFileDigest, planEvalFile, refuseReadOnly } from "./edit.ts";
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
  refuseReadOnly(skill);
  await refuseBlocked(library, skill);
  const { cases: file, root } = evalPlaceOf(skill);
  const basedOn = evalFileDigest(skill);
  const described = { name: skill.id, text: readFileSync(skill.path, "utf8") };
  const { model, requests } = await drafterFor(skill, options);
  const { text, cases, dropped } = await draftCases(model, described, {
    path: file,
    root,
    count,
    requests,
    signal,
  });
  const summary = `Add model-written cases to ${file}`;
  const { preview, apply } = await planEvalFile(library, skill, { text, summary, basedOn });
  return {
    id: skill.id,
    file,
    dropped,
    cases: cases.map(({ id, prompt, assertions, checks }) => ({ id, prompt, assertions, checks })),
    forms: readForms(Buffer.from(text), file).slice(-cases.length).map(asNew),
    preview,
    apply,
  };
}

function asNew({ at: _at, id: _id, criteria, files, ...form }: CaseForm): CaseForm {
  return {
    ...form,
    criteria: criteria.map(({ at: _, ...criterion }) => criterion),
    files: files.map(({ at: _, ...input }) => input),
  };
}
