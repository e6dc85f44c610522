import { resolve } from "node:path";
import type { VerdictMark } from "@metier/skills";
import type { Storage } from "@metier/versioning";
import type { ChangeContext } from "./changes/context.ts";
import { createReader, type HostSettings } from "./discovery/reader.ts";
import type { LibraryView } from "./discovery/view.ts";
import type { RecordedVerdict } from "./evidence/format.ts";
import { type Environment, type Folders, findHome, findProject } from "./folders/folders.ts";
import { type SkillPlace, writtenPlace } from "./folders/places.ts";
import { homeStorage } from "./storage/home-storage.ts";
import { hostStorage } from "./storage/host-storage.ts";
import type { LibraryStorage } from "./storage/storage.ts";
import type { Warn } from "./warn.ts";

/** With nothing, a library has the skills and the history that `metier` has in the current folder. */
export interface LibraryOptions {
  cwd?: string;
  /** Names the home folder, and is passed to git. */
  env?: Environment;
  /** The host's own storage. With it, no home folder is read and no native module loaded. */
  storage?: { versions?: Storage };
  /** Asked at each read, so that a change counts at once. */
  settings?(): HostSettings;
  /** A skill's latest verdict, which its history shows, and names for a promotion. */
  verdictOf?(skill: SkillPlace): Promise<VerdictMark | undefined>;
  /** The verdict that holds for a skill as it is, which a promotion adds to the project's evidence file. */
  recordOf?(skill: SkillPlace): Promise<RecordedVerdict | undefined>;
  /** The real paths of the skills that have been loaded, the latest first. A catalog that is cut keeps them. */
  usedSkills?(): Promise<readonly string[]>;
  onWarning?: Warn;
}

/** The parts of one library. Each function of the package takes only those that it uses. */
export interface LibraryContext extends ChangeContext {
  read(folders?: readonly string[]): Promise<LibraryView>;
  warn: Warn;
  close(): Promise<void>;
}

export function openContext(options: LibraryOptions): LibraryContext {
  const { env = process.env, settings = (): HostSettings => ({}), onWarning: warn = () => {} } = options;
  const { folders, storage } = chooseStorage(options, env);
  const reader = createReader({ ...folders, env, storage }, settings, warn, options.usedSkills);
  return {
    ...folders,
    env,
    storage,
    warn,
    get trusted() {
      return settings().trusted ?? false;
    },
    read: reader.read,
    verdictOf: options.verdictOf ?? (async () => undefined),
    recordOf: options.recordOf ?? (async () => undefined),
    writtenPlace(id, scope) {
      const [first] = options.storage ? (settings().dirs ?? []) : [];
      return writtenPlace(folders, id, scope, first && resolve(folders.cwd, first));
    },
    async close() {
      await reader.close();
      await storage.close();
    },
  };
}

function chooseStorage(
  { cwd = process.cwd(), storage }: LibraryOptions,
  env: Environment,
): { folders: Folders; storage: LibraryStorage } {
  const project = findProject(cwd);
  if (storage) return { folders: project, storage: hostStorage(project, storage.versions) };
  const folders = { ...project, home: findHome(env) };
  return { folders, storage: homeStorage(folders) };
}
