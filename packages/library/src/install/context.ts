import type { PlanContext } from "../changes/context.ts";
import type { Environment } from "../folders/folders.ts";

/** What it takes to fetch skills and plan their landing. `env` is for git. */
export interface InstallContext extends PlanContext {
  readonly env: Environment;
}
