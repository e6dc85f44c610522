import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { readSuite, type Suite } from "@metier/evals";
import { type Skill, slugOf } from "@metier/skills";
import type { VerifyContext } from "../context.ts";
import { shortHash } from "../verdicts/hashes.ts";
import { ownSuite } from "./files.ts";

type Sources = Pick<VerifyContext, "library" | "draftsFolder">;

/** Where an audit keeps the cases that it drafts for a skill, if that has none of its own. */
export async function auditDraftsFile(
  { library, draftsFolder }: Sources,
  skill: Skill,
): Promise<string | undefined> {
  const { cases, skipped = [] } = ownSuite(skill);
  if (draftsFolder === undefined || cases.length + skipped.length > 0) return undefined;
  const subject = (await library.records.keys())(skill);
  return join(draftsFolder, `${slugOf(skill.id)}-${shortHash(subject)}`, "evals.json");
}

/** The cases that an audit has drafted for a skill that still has none. */
export async function auditDrafts(
  sources: Sources,
  skill: Skill,
): Promise<(Suite & { path: string }) | undefined> {
  const path = await auditDraftsFile(sources, skill);
  if (path === undefined || !existsSync(path)) return undefined;
  return { ...readSuite(path, { root: dirname(path), skill: skill.id }), path };
}
