import { access, constants } from "node:fs/promises";
import { messageOf } from "@metier/core";
import {
  contentDigest,
  readSkillFiles,
  type Skill,
  type SkillStatus,
  type VersionSummary,
} from "@metier/skills";
import { type EvidenceFolder, openEvidence } from "../evidence/folder.ts";
import { databaseFile } from "../folders/folders.ts";
import { folderIdOf } from "../folders/identity.ts";
import { locationOf } from "../folders/places.ts";
import type { StorageContext } from "../storage/storage.ts";
import type { Warn } from "../warn.ts";
import { type StatusSources, statusOf } from "./status-rules.ts";

type Histories = ReadonlyMap<string, VersionSummary[]> | undefined;

/** Each skill's versions by its location. History that cannot be read is reported, and stops nothing. */
export async function readHistories({ storage, home }: StorageContext, warn: Warn): Promise<Histories> {
  try {
    const histories = await (await storage.readHistory())?.scan();
    const file = histories && home && databaseFile(home);
    if (file)
      await access(file, constants.W_OK).catch(() =>
        warn(
          `${file} cannot be written, so nothing is recorded, and no skill can be changed. Check its permissions.`,
          "read-only",
        ),
      );
    return histories;
  } catch (error) {
    warn(
      `Only the trials that evidence files list are marked, since history cannot be read: ${messageOf(error)}`,
      "unreadable-history",
    );
    return undefined;
  }
}

/** The status of what is on disk. What looks like a person's edit may be a trial whose record a merge has lost. */
export async function currentStatus(
  context: StorageContext,
  sources: StatusSources,
  content: () => string,
): Promise<SkillStatus> {
  const status = statusOf(sources, content);
  if (status === "trial" || !sources.evidence || sources.evidence.contents.has(content())) return status;
  const { committedTrials } = await import("./committed-trials.ts");
  return (await committedTrials(context)).has(content()) ? "trial" : status;
}

/** The paths of the skills that are trials. */
export async function trialsIn(
  context: StorageContext,
  skills: readonly Skill[],
  histories: Histories,
  evidenceFolder: EvidenceFolder = openEvidence(context),
): Promise<Set<string>> {
  const trials = new Set<string>();
  if (!histories?.size && evidenceFolder.isEmpty) return trials;
  const folderId = folderIdOf(context);
  for (const skill of skills) {
    let digest: string | undefined;
    const content = () => (digest ??= contentDigest(readSkillFiles(skill).files));
    const [versions, evidence] = [histories?.get(locationOf(skill)), evidenceFolder.find(skill, content)];
    if (!versions && !evidence) continue;
    const status = await currentStatus(context, { versions: versions ?? [], evidence, folderId }, content);
    if (status === "trial") trials.add(skill.path);
  }
  return trials;
}
