import { access, constants } from "node:fs/promises";
import { messageOf } from "@metier/core";
import { contentDigest, readSkillFiles, type Skill, type VersionSummary } from "@metier/skills";
import { type EvidenceFolder, openEvidence } from "../evidence/folder.ts";
import { databaseFile, type Folders } from "../folders/folders.ts";
import { folderIdOf } from "../folders/identity.ts";
import { locationOf } from "../folders/places.ts";
import type { StorageContext } from "../storage/storage.ts";
import type { Warn } from "../warn.ts";
import { statusOf } from "./status-rules.ts";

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

/** The paths of the skills that are trials. */
export function trialsIn(
  folders: Folders,
  skills: readonly Skill[],
  histories: Histories,
  evidenceFolder: EvidenceFolder = openEvidence(folders),
): Set<string> {
  if (!histories?.size && evidenceFolder.isEmpty) return new Set();
  const folderId = folderIdOf(folders);
  const isTrial = (skill: Skill) => {
    const location = locationOf(skill);
    const content = () => contentDigest(readSkillFiles(skill).files);
    const [versions, evidence] = [histories?.get(location), evidenceFolder.find(skill, content)];
    return (
      (versions || evidence) &&
      statusOf({ versions: versions ?? [], evidence, folderId }, content) === "trial"
    );
  };
  return new Set(skills.filter(isTrial).map(({ path }) => path));
}
