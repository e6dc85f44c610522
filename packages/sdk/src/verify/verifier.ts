import { join } from "node:path";
import type { Library } from "@metier/library";
import { createVerifier, type VerdictStorage, type Verifier } from "@metier/verify";
import { drafterFor } from "../agents/drafter.ts";
import { agentRunner } from "./agent-runner.ts";
import { metierRunner, type RunnerContext } from "./runner.ts";

/** The verifier of a runtime's library, on its own agent or another of the user's. */
export function runtimeVerifier(
  context: RunnerContext,
  library: Library,
  verdicts: VerdictStorage,
): Verifier {
  return createVerifier({
    library,
    runner: metierRunner(context),
    runnerFor: async ({ agent = "metier", ...choice }) =>
      agent === "metier" ? metierRunner(context, choice.model) : agentRunner(context, agent, choice),
    drafterFor: (skill, options) => drafterFor(context, skill, options),
    draftsFolder: context.home && join(context.home.metier, "drafted-evals"),
    verdicts,
    env: context.env,
    settings: () => context.settings.verify,
  });
}
