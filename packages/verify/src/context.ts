import type { Model } from "@metier/core";
import type { Environment, Library } from "@metier/library";
import type { Skill } from "@metier/skills";
import type { AgentChoice, AgentRunner } from "./runner.ts";
import type { DraftOptions, VerifyOptions } from "./types.ts";
import type { VerdictStorage } from "./verdicts/storage.ts";

/** What a verifier is made of. */
export interface VerifierOptions {
  library: Library;
  runner: AgentRunner;
  /** Serves the calls that name an `agent` or a `model`. Without it they are refused. */
  runnerFor?(choice: AgentChoice & Pick<VerifyOptions, "unsandboxed">): Promise<AgentRunner>;
  /** The model that drafts a skill's cases, and any real requests to draw on. The runner's model by default. */
  drafterFor?(skill: Skill, options: DraftOptions): Promise<{ model: Model; requests?: string[] }>;
  /** Where an audit keeps the cases that it drafts. Without it, a skill with no cases is not measured. */
  draftsFolder?: string;
  /** In memory by default. */
  verdicts?: VerdictStorage;
  /** For git; the process's by default. */
  env?: Environment;
  /** The defaults for each call's options. */
  settings?(): Pick<VerifyOptions, "repeats" | "concurrency" | "maxTokens" | "graderModel">;
}

/** Those parts, with the defaults filled in. */
export type VerifyContext = Required<Omit<VerifierOptions, "draftsFolder">> &
  Pick<VerifierOptions, "draftsFolder">;
