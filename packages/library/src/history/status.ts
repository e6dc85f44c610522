import { messageOf } from "@metier/core";
import { contentDigest, readSkillFiles, type Skill, type VersionSummary } from "@metier/skills";
import { type EvidenceFolder, openEvidence } from "../evidence/folder.ts";
import type { Folders } from "../folders/folders.ts";
import { folderIdOf } from "../folders/identity.ts";
import { locationOf } from "../folders/places.ts";
import type { StorageContext } from "../storage/storage.ts";
import type { Warn } from "../warn.ts";
import { statusOf } from "./standing.ts";

type Histories = ReadonlyMap<string, VersionSummary[]> | undefined;

/** Each skill's versions by its location. History that cannot be read is reported, and stops nothing. */
export async function readHistories({ storage }: StorageContext, warn: Warn): Promise<Histories> {
  try {
    return await (await storage.readHistory())?.scan();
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
  const checkout = folderIdOf(folders);
  const isTrial = (skill: Skill) => {
    const location = locationOf(skill);
    const content = () => contentDigest(readSkillFiles(skill).files);
    const [versions, evidence] = [histories?.get(location), evidenceFolder.find(location, content)];
    return (
      (versions || evidence) &&
      statusOf({ versions: versions ?? [], evidence, checkout }, content) === "trial"
    );
  };
  return new Set(skills.filter(isTrial).map(({ path }) => path));
}
