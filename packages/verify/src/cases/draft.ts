import { readFileSync } from "node:fs";
import { MetierError } from "@metier/core";
import { type CaseForm, draftCases, readForms } from "@metier/evals";
import type { Skill } from "@metier/skills";
import { refuseBlocked } from "../blocks.ts";
import type { VerifyContext } from "../context.ts";
import type { DraftOptions, EvalDraft } from "../types.ts";
import { auditDrafts } from "./audit-drafts.ts";
import { evalFileDigest, planEvalFile, refuseReadOnly } from "./edit.ts";
import { evalPlaceOf } from "./files.ts";

const MAX_COUNT = 50;

/** Proposes cases for a skill: those that an audit has drafted, else new ones. Nothing is written until `apply`. */
export async function draftEvals(
  context: VerifyContext,
  skill: Skill,
  options: DraftOptions,
): Promise<EvalDraft> {
  const { library } = context;
  const { count, from } = options;
  if (count !== undefined && (!Number.isInteger(count) || count < 1 || count > MAX_COUNT))
    throw new MetierError("bad-option", `count must be a whole number from 1 to ${MAX_COUNT}.`);
  refuseReadOnly(skill);
  await refuseBlocked(library, skill);
  const file = evalPlaceOf(skill).cases;
  const basedOn = evalFileDigest(skill);
  const audited = (count ?? from) === undefined ? await auditDrafts(context, skill) : undefined;
  const draftedIn = audited?.cases.length ? audited.path : undefined;
  const { text, cases, dropped } =
    audited && draftedIn
      ? { text: readFileSync(draftedIn, "utf8"), cases: audited.cases, dropped: 0 }
      : await askModel(context, skill, options);
  const summary = `Add model-written cases to ${file}`;
  const { preview, apply } = await planEvalFile(library, skill, { text, summary, basedOn });
  return {
    id: skill.id,
    file,
    dropped,
    ...(draftedIn && { draftedIn }),
    cases: cases.map(({ id, prompt, assertions, checks }) => ({ id, prompt, assertions, checks })),
    forms: readForms(Buffer.from(text), file).slice(-cases.length).map(asNew),
    preview,
    apply,
  };
}

async function askModel(
  { drafterFor }: VerifyContext,
  skill: Skill,
  options: DraftOptions,
): ReturnType<typeof draftCases> {
  const { count, signal = new AbortController().signal } = options;
  const { cases: path, root } = evalPlaceOf(skill);
  options.onDraft?.(skill.id);
  const described = { name: skill.id, text: readFileSync(skill.path, "utf8") };
  const { model, requests } = await drafterFor(skill, options);
  return draftCases(model, described, { path, root, count, requests, signal });
}

function asNew({ at: _at, id: _id, criteria, files, ...form }: CaseForm): CaseForm {
  return {
    ...form,
    criteria: criteria.map(({ at: _, ...criterion }) => criterion),
    files: files.map(({ at: _, ...input }) => input),
  };
}
