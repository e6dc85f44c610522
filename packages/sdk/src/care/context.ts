import type { Model } from "@metier/core";
import type { Environment, Folders, Library } from "@metier/library";
import type { Settings } from "../config/settings.ts";
import type { SettingsStore } from "../config/store.ts";
import type { InstructionsContext } from "../session/instructions.ts";
import type { RuntimeStorage } from "../storage/storage.ts";

/** What looking after a library takes. The model is asked only for its context window. */
export interface CareContext extends InstructionsContext, Folders {
  readonly env: Environment;
  readonly library: Library;
  readonly settings: Settings;
  readonly config: SettingsStore;
  readonly storage: Pick<RuntimeStorage, "usage" | "sessions" | "verdicts" | "withLock">;
  model(): Model;
}
