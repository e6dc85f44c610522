import { join, relative, sep } from "node:path";
import { MetierError } from "@metier/core";
import { isSkillVersion, isWithin, type SkillVersion, type VersionSummary } from "@metier/skills";
import type { FileWrite } from "@metier/store";
import type { Storage } from "@metier/versioning";
import type { Folders } from "../folders/folders.ts";
import { locationOf, type SkillPlace, userFolders } from "../folders/places.ts";

const HOME = "home/";
const ELSEWHERE = "path/";

/** The versions of the skills that one library can see. A skill's history is named by its place, not by its id. */
export interface History {
  storage: Storage;
  /** The key that a skill's versions are stored under. */
  keyOf(skill: SkillPlace): string;
  read(key: string): Promise<SkillVersion[]>;
  /** Every skill's versions, by its location. */
  scan(): Promise<Map<string, VersionSummary[]>>;
  /** Extra writes, made with a change, that let the project find these histories after a move. */
  markFor(keys: readonly string[]): FileWrite[];
}

/** The id that history knows a project by, and the writes that let the project be recognised later. */
interface KnownProject {
  id: string;
  mark(): FileWrite[];
}

/** Names each skill's versions by its path from the project, from Metier's home, or else from the root. */
export function historyOver(storage: Storage, folders: Folders, project: KnownProject | undefined): History {
  const { home, projectRoot } = folders;
  const ownPrefix = `project/${project?.id}/`;
  const bases = new Map([[ELSEWHERE, ""]]);
  if (project) bases.set(ownPrefix, projectRoot);
  if (home) bases.set(HOME, home.metier);

  const usersOwn = userFolders(folders);
  const keyAt = (location: string): string => {
    const prefix = usersOwn.some((folder) => isWithin(location, folder)) ? HOME : ownPrefix;
    const base = prefix === HOME ? home?.metier : projectRoot;
    if (!base || !isWithin(location, base)) return ELSEWHERE + location;
    return prefix + relative(base, location).replaceAll(sep, "/");
  };

  return {
    storage,
    keyOf: (skill) => keyAt(locationOf(skill)),
    async read(key) {
      const versions = await storage.read(key);
      if (versions.every(isSkillVersion)) return versions;
      throw new MetierError(
        "newer-format",
        "This skill's history was written by a newer Metier. Update Metier.",
      );
    },
    async scan() {
      const found = new Map<string, VersionSummary[]>();
      for (const [prefix, base] of bases) {
        for (const version of (await storage.scan(prefix)).filter(isSkillVersion)) {
          const location = join(base, version.key.slice(prefix.length));
          // Another project may have reached this one's folder from outside, under another key.
          if (prefix === ELSEWHERE && keyAt(location) !== version.key) continue;
          found.set(location, [...(found.get(location) ?? []), version]);
        }
      }
      return found;
    },
    markFor: (keys) => (project && keys.some((key) => key.startsWith(ownPrefix)) ? project.mark() : []),
  };
}
