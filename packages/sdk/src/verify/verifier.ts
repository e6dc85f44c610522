import type { Library } from "@metier/library";
import { createVerifier, type VerdictStorage, type Verifier } from "@metier/verify";
import { metierRunner, type RunnerContext } from "./runner.ts";

/** The verifier of a runtime's library, on its own agent. */
export function runtimeVerifier(
  context: RunnerContext,
  library: Library,
  verdicts: VerdictStorage,
): Verifier {
  return createVerifier({
    library,
    runner: metierRunner(context),
    verdicts,
    env: context.env,
    settings: () => context.settings.verify,
  });
}
