import { messageOf } from "@metier/core";
import { contentDigest, readSkillFiles, type Skill, statusOnDisk } from "@metier/skills";
import { locationOf } from "../folders/places.ts";
import type { LibraryStorage } from "../storage/storage.ts";
import type { Warn } from "../warn.ts";

/** The paths of the skills that are trials. History that cannot be read is reported, and stops nothing. */
export async function trialsIn(
  storage: LibraryStorage,
  skills: readonly Skill[],
  warn: Warn,
): Promise<Set<string>> {
  try {
    const histories = await (await storage.readHistory())?.scan();
    if (!histories) return new Set();
    const isTrial = (skill: Skill) => {
      const versions = histories.get(locationOf(skill));
      const content = () => contentDigest(readSkillFiles(skill).files);
      return versions !== undefined && statusOnDisk(versions, content) === "trial";
    };
    return new Set(skills.filter(isTrial).map(({ path }) => path));
  } catch (error) {
    warn(`Trials are not marked, since history cannot be read: ${messageOf(error)}`, "unreadable-history");
    return new Set();
  }
}
