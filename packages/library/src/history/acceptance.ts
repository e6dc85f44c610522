import { contentDigest, readSkillFiles } from "@metier/skills";
import type { Folders } from "../folders/folders.ts";
import { folderIdOf } from "../folders/identity.ts";
import { installScopeOf, type SkillPlace } from "../folders/places.ts";
import type { StorageContext } from "../storage/storage.ts";
import { pinAt } from "./pins.ts";
import type { SkillState } from "./state.ts";
import { ownVersions } from "./status-rules.ts";

/** Whether a person accepted the gate's block on what is on disk now. */
export async function isAccepted(
  context: StorageContext,
  skill: SkillPlace,
  trusted: boolean,
): Promise<boolean> {
  if (!context.storage.keepsHistory) return false;
  const history = await context.storage.readHistory();
  const versions = (await history?.read(history.keyOf(skill))) ?? [];
  const lock = pinAt(context, skill)?.entry;
  const onDisk = contentDigest(readSkillFiles(skill).files);
  return acceptances(context, trusted, { skill, versions, lock }).some(({ content }) => content === onDisk);
}

/**
 * The blocks that people accepted at this place. Until a project is trusted, neither its lock file counts, nor
 * what was accepted in another folder, whose history it may share by copying an origin.
 */
export function acceptances(
  folders: Folders,
  trusted: boolean,
  { skill, versions, lock }: Pick<SkillState, "skill" | "versions" | "lock">,
): { accepted: string; content: string }[] {
  const pinCounts = trusted || installScopeOf(folders, skill) === "user";
  const records = [
    ...(trusted ? versions : ownVersions(versions, folderIdOf(folders))).map(({ details }) => details),
    ...(lock && pinCounts ? [{ accepted: lock.accepted, content: lock.digest }] : []),
  ];
  return records.flatMap(({ accepted, content }) => (accepted ? [{ accepted, content }] : []));
}
