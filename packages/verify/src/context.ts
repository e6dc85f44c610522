import type { Environment, Library } from "@metier/library";
import type { AgentRunner } from "./runner.ts";
import type { VerifyOptions } from "./types.ts";
import type { VerdictStorage } from "./verdicts/storage.ts";

/** What a verifier is made of. */
export interface VerifierOptions {
  library: Library;
  runner: AgentRunner;
  /** In memory by default. */
  verdicts?: VerdictStorage;
  /** For git; the process's by default. */
  env?: Environment;
  /** The defaults for each call's options. */
  settings?(): Pick<VerifyOptions, "repeats" | "concurrency" | "maxTokens" | "graderModel">;
}

/** Those parts, with the defaults filled in. */
export type VerifyContext = Required<VerifierOptions>;
