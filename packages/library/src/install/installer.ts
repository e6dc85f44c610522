import type { ChangeContext } from "../changes/context.ts";
import type {
  FetchedSource,
  FetchOptions,
  InstalledSkill,
  InstallPlan,
  LandingOptions,
  UpdateOptions,
} from "./types.ts";

/** Skills from elsewhere. Nothing changes until a plan is applied, and nothing is left on disk between steps. */
export interface Installer {
  /** Reads a folder, a file, a repository, a site or a skills-lock.json. Then pick, `plan` and `apply`. */
  fetch(source: string, options?: FetchOptions): Promise<FetchedSource>;
  /** Compares the disk with the lock file. It contacts nothing. */
  installed(options?: Pick<LandingOptions, "scope">): Promise<InstalledSkill[]>;
  /** Plans to bring installed skills to what their sources have now. */
  planUpdate(options?: UpdateOptions): Promise<InstallPlan>;
  /** Plans to make the disk what the lock file pins. */
  planSync(options?: LandingOptions & FetchOptions): Promise<InstallPlan>;
}

export function createInstaller(context: ChangeContext): Installer {
  return {
    fetch: async (source, options) => (await import("./install.ts")).fetchSource(context, source, options),
    installed: async ({ scope = "project" } = {}) =>
      (await import("./drift.ts")).installedSkills(context, scope),
    planUpdate: async (options = {}) => (await import("./update.ts")).planUpdate(context, options),
    planSync: async (options = {}) => (await import("./sync.ts")).planSync(context, options),
  };
}
