import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { MetierError } from "@metier/core";
import { emptyEvalFile, readEvalFile, readForms, writeForms } from "@metier/evals";
import type { Library } from "@metier/library";
import type { Skill } from "@metier/skills";
import writeFileAtomic from "write-file-atomic";
import type { CaseEdit, CaseFile, CasesPlan } from "../types.ts";
import { evalPlaceOf } from "./files.ts";

/** A skill's own cases, as forms. */
export function caseFileOf(skill: Skill): CaseFile {
  const file = evalPlaceOf(skill).cases;
  const bytes = bytesOf(skill);
  return { file, digest: digestOf(bytes), cases: readForms(bytes, file), readOnly: whyReadOnly(skill) };
}

/** Plans to make these a skill's cases. */
export async function planCases(library: Library, skill: Skill, edit: CaseEdit): Promise<CasesPlan> {
  refuseReadOnly(skill);
  const { cases: file, root } = evalPlaceOf(skill);
  const bytes = bytesOf(skill);
  if (digestOf(bytes) !== edit.basedOn) throw changedSince(file);
  const text = writeForms(bytes, file, edit.cases, { root, skill: skill.id });
  return planEvalFile(library, skill, { ...edit, text, summary: `Save the cases of ${skill.id}` });
}

/** Plans to replace a skill's eval file, unless that has changed since it had the digest `basedOn`. */
export async function planEvalFile(
  library: Library,
  skill: Skill,
  { text, summary, basedOn, accept }: Omit<CaseEdit, "cases"> & { text: string; summary: string },
): Promise<CasesPlan> {
  const file = evalPlaceOf(skill).cases;
  const requireUnchanged = (): void => {
    if (evalFileDigest(skill) !== basedOn) throw changedSince(file);
  };
  requireUnchanged();
  if (skill.shape !== "card") {
    const plan = await library.changes.planEdit(skill.id, { files: { "evals/evals.json": text }, accept });
    return { ...plan, preview: { ...plan.preview, summary }, apply: async () => void (await plan.apply()) };
  }
  // A card's cases are not among its files, so they are no change to the card.
  return {
    preview: { summary, blocks: [{ kind: "text", text }] },
    async apply() {
      requireUnchanged();
      await mkdir(dirname(file), { recursive: true });
      await writeFileAtomic(file, text);
    },
  };
}

/** A hash of a skill's eval file as it is now. */
export function evalFileDigest(skill: Skill): string {
  return digestOf(bytesOf(skill));
}

/** Throws for a skill whose files are not the user's to change. */
export function refuseReadOnly(skill: Skill): void {
  const reason = whyReadOnly(skill);
  if (reason) throw new MetierError("read-only", reason);
}

function whyReadOnly({ id, scope, plugin }: Skill): string | undefined {
  if (scope !== "bundled" && !plugin) return undefined;
  return `${id} ships with ${plugin ? "a plugin" : "Metier"}. Copy it into a skills folder of yours first.`;
}

function bytesOf(skill: Skill): Buffer {
  const file = evalPlaceOf(skill).cases;
  return existsSync(file) ? readEvalFile(file) : Buffer.from(emptyEvalFile(skill.id));
}

function digestOf(bytes: Buffer): string {
  return createHash("sha256").update(bytes).digest("hex");
}

function changedSince(file: string): MetierError {
  return new MetierError("stale-plan", `${file} has changed since. Start again from what it holds now.`);
}
