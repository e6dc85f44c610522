import type { PlanContext } from "../changes/context.ts";
import type { Environment } from "../folders/folders.ts";

/** The dependencies of fetching skills and planning their install. `env` is for git. */
export interface InstallContext extends PlanContext {
  readonly env: Environment;
}
