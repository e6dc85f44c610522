import type { Approver, Model, SessionStore, Tool } from "@metier/core";
import type { Storage } from "@metier/versioning";
import type { SettingsLayer } from "./config/settings.ts";

/** What a host may bring. With nothing, a runtime works as `metier` does in the current folder. */
export interface RuntimeOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  /** A model of the host's own, or a name such as `ollama:qwen3`. */
  model?: Model | string;
  /** The only tools to offer: the host's own, and built-in ones by name, such as `"skill"`. */
  tools?: readonly (Tool | string)[];
  /** Replaces Metier's prompt and `AGENTS.md`. The catalog still follows it. */
  systemPrompt?: string;
  /** Asks a person. Without it, nobody is present. */
  approve?: Approver;
  /** Further folders of skills; with `storage`, the only ones. */
  skillsDirs?: readonly string[];
  /**
   * The host's own storage, in memory for whatever it leaves out. With it, the runtime reads no home folder and no
   * settings file, and loads no native module.
   */
  storage?: { sessions?: SessionStore; versions?: Storage };
  /** Beats the environment and the settings files. */
  settings?: SettingsLayer;
  /** For a host that stays open: a large library is watched, so that a call need not look at every file. */
  watch?: boolean;
  /** Hears, once each, of problems that do not stop the work. `code` names the kind, whatever the wording. */
  onWarning?(message: string, code: string): void;
}
