import type { Diagnostic, Finding } from "@metier/skills";
import type { ChangePlan } from "../changes/types.ts";
import type { OwnScope } from "../folders/places.ts";

/** How a source is reached. */
export interface FetchOptions {
  signal?: AbortSignal;
  onProgress?(text: string): void;
  /** Lets git ask for a password at the terminal. */
  interactive?: boolean;
  /** How long a server may be silent; two minutes by default. */
  idleTimeoutMs?: number;
}

/** A source as it was typed, taken apart. */
export interface SourceDescription {
  kind: "git" | "local" | "site";
  /** A URL without credentials, or an absolute path. */
  location: string;
  ref?: string;
  subpath: string;
  /** The address carries credentials or a query, which `location` leaves out. */
  hasCredentials: boolean;
}

/** Where skills came from. `source` never holds credentials; a local one has a commit only if its skills are committed. */
export interface Origin {
  source: string;
  ref?: string;
  commit?: string;
}

/** A skill that a source has. Its text has not been through the gate. */
export interface OfferedSkill {
  id: string;
  description: string;
  /** Its place in the source; empty at the top. */
  subpath: string;
  /** The ids of the members that come with it. */
  members: string[];
  /** The places of other skills with this id, which can be picked by place. */
  others: string[];
}

/** A plugin that a source's marketplace.json lists. Picking its id picks its skills. */
export interface OfferedPlugin {
  id: string;
  description: string;
  /** Its own repository, if it is elsewhere. That is fetched only when it is picked. */
  source?: string;
  /** The ids of its skills, if the source itself holds it. */
  skills?: string[];
  /** Why it cannot be installed. */
  problem?: string;
}

/** A source, read into memory; nothing of it is left on disk. All but `plan` is plain JSON. */
export interface FetchedSource extends Origin {
  skills: OfferedSkill[];
  plugins: OfferedPlugin[];
  /** The skills that need no picking, since the source named them: after `@`, or as a lock file's pins. */
  picked?: string[];
  /** What kept files from being offered as skills. Paths are relative to the source. */
  diagnostics: Diagnostic[];
  /** Takes the picked skills through the gate. It may be called again, with another pick or with `accept`. */
  plan(options?: InstallOptions): Promise<InstallPlan>;
}

/** What a person may decide of any install, update or sync. */
export interface LandingOptions {
  /** The project's by default. */
  scope?: OwnScope;
  /** The digests whose blocks a person accepts. */
  accept?: readonly string[];
}

/** What to take from a source. One that has a single skill needs no pick. */
export interface InstallOptions extends LandingOptions, FetchOptions {
  /** Ids, places in the source, plugins, or `plugin:skill`. */
  skills?: readonly string[];
  all?: boolean;
  link?: "claude";
  /** Replaces local edits, or another skill of that name. History keeps what was there. */
  force?: boolean;
}

/** Which installed skills to update: all, unless some are named. */
export interface UpdateOptions extends LandingOptions, FetchOptions, Pick<InstallOptions, "force"> {
  skills?: readonly string[];
}

/** A skill that a plan leaves alone, though it was asked for. */
export interface SkippedSkill {
  id: string;
  /** Such as `blocked`, `local-edits`, `name-taken` or `fetch-failed`. */
  code: string;
  message: string;
  /** If the gate blocked it: what it found, and the value that accepts that. */
  findings?: Finding[];
  digest?: string;
}

/** A change to installed skills. It is `blocked` only if the gate left nothing else to do. */
export interface InstallPlan extends ChangePlan {
  skipped: SkippedSkill[];
  /** The skills that were checked, and need no change. */
  current: string[];
}

/** An entry of the lock file, or an `unpinned` install that it no longer has, and how the disk compares with it. */
export interface InstalledSkill extends Origin {
  id: string;
  path: string;
  subpath?: string;
  digest: string;
  /** `outdated` is another installed version, as after a teammate's update; `unlinked` lacks only its link. */
  state: "intact" | "missing" | "edited" | "outdated" | "unlinked" | "unpinned";
}
