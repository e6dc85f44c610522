import {
  type AgentChoice,
  describeError,
  passesCheck,
  type Runtime,
  type Verdict,
  type VerifyFailure,
  type VerifyOptions,
  type VerifyProgress,
} from "@metier/sdk";
import { interruption } from "../command.ts";
import { ask, isPersonPresent } from "../terminal/consent.ts";
import { noteColor, printAside, printNote, report } from "../terminal/output.ts";
import { renderPreview } from "../terminal/preview.ts";
import { progress } from "../terminal/progress.ts";
import { plural, thousands } from "../terminal/text.ts";
import { renderAcross } from "./agents.ts";
import { draftEvals } from "./draft.ts";
import { baselineName } from "./figures.ts";
import { renderResults, renderVerdict } from "./render.ts";
import { saveReport } from "./report.ts";

/** The flags of `metier skill verify` that say how to measure and to report. */
export type VerifyFlags = Omit<VerifyOptions, "onProgress" | "signal"> & {
  json?: true;
  check?: true;
  report?: string;
};

/** Verifies one skill and, at a terminal, offers the step that follows. */
export async function verifyOne(runtime: Runtime, id: string, flags: VerifyFlags): Promise<void> {
  const results: (Verdict | VerifyFailure)[] = [];
  const verdict = await runtime.verifier.verify(id, optionsOf(flags, results)).catch(async (error) => {
    // A report of an earlier run must not be taken for this one's.
    if (results.length > 0) await saveReport(runtime, results, flags);
    throw error;
  });
  report(flags, verdict, renderVerdict);
  await saveReport(runtime, [verdict], flags);
  const isUnrecorded = flags.record && verdict.outcome === "measured" && !verdict.recordedIn;
  if (fails(verdict, flags) || isUnrecorded) process.exitCode = 1;
  if (!flags.json && !flags.check && !flags.recorded && isPersonPresent())
    await offerNextStep(runtime, verdict, flags);
}

/** Verifies every trial, or every skill changed since a ref, or does so `across` several agents. It asks nothing. */
export async function verifyMany(
  runtime: Runtime,
  flags: VerifyFlags,
  across?: { choices: AgentChoice[]; id?: string },
): Promise<void> {
  const options = optionsOf(flags);
  const all = await (across
    ? runtime.verifier.verifyAcross(across.choices, { ...options, id: across.id })
    : runtime.verifier.verifyAll(options));
  report(flags, all, ({ results }) => (across ? renderAcross(results) : renderResults(results)));
  const none = flags.shard ? "No skill of this shard" : "No skill";
  if (all.results.length === 0)
    printNote(flags.base === undefined ? `${none} is on trial.` : `${none} has changed since ${flags.base}.`);
  await saveReport(runtime, all.results, flags);
  if (all.results.some((result) => fails(result, flags))) process.exitCode = 1;
}

function fails(result: Verdict | VerifyFailure, { check }: VerifyFlags): boolean {
  if ("error" in result) return true;
  return check === true && !passesCheck(result);
}

/** The options for these flags, with progress on stderr. `ended` gets each skill's result. */
export function optionsOf(flags: VerifyFlags, ended: (Verdict | VerifyFailure)[] = []): VerifyOptions {
  const line = progress();
  return {
    ...flags,
    signal: interruption(),
    onProgress(event) {
      if (event.type === "end") {
        ended.push(event.result);
        return line.done();
      }
      if (event.type === "run")
        return line.update(
          `${event.id}: ${event.done} of ${event.total} runs, ${plural(event.tokens, "token")}`,
        );
      printNote(announcement(event));
    },
  };
}

/** Says how many runs a verification may take, before the first. */
function announcement(start: Extract<VerifyProgress, { type: "start" }>): string {
  const { id, against, cases, repeats, total, stopsEarly, resumed, maxTokens } = start;
  const reused = resumed.filter((run) => run.reused).length;
  const parts = [
    `${stopsEarly ? "at most " : ""}${plural(cases.length, "case")} × 2 arms × ${repeats} = ${plural(total, "run")}`,
    resumed.length > reused && `${resumed.length - reused} kept from before`,
    reused > 0 && `${reused} of the baseline reused`,
    `within ${thousands(maxTokens)} tokens`,
  ];
  const rounds = stopsEarly ? ` It stops once a round of ${cases.length * 2} settles the answer.` : "";
  const where = start.agent === "metier" ? "" : ` on ${start.model}`;
  return `Verifying ${id}${where} against ${baselineName(against)}: ${parts.filter(Boolean).join(", ")}.${rounds}`;
}

async function offerNextStep(
  runtime: Runtime,
  { id, outcome, recommendation, skipped, against, tooFewCases }: Verdict,
  { agent, model, unsandboxed }: VerifyFlags,
): Promise<void> {
  if (recommendation === "review" && (tooFewCases || (outcome === "no-cases" && skipped.length === 0))) {
    if ((await runtime.skills.show(id)).scope === "bundled") return;
    if (await ask(`Have the model draft ${tooFewCases ? "more" : "some"} cases for you to review?`))
      await draftEvals(runtime, id, { agent, model, unsandboxed });
    return;
  }
  // History's revert may go back to something else than a git ref held.
  if (recommendation === "review" || against.kind === "ref") return;
  const { status, verdict } = await runtime.changes.history(id);
  if (verdict?.stale) return printNote(`${id} was edited while it was verified. Verify it again.`);
  if (recommendation === "promote" && status !== "trial") return printNote(`${id} is promoted already.`);
  const planning =
    recommendation === "promote" ? runtime.changes.planPromote(id) : runtime.changes.planRevert(id);
  const plan = await planning.catch((error) => printNote(describeError(error).message));
  if (!plan) return;
  printAside(`\n${renderPreview(plan.preview, noteColor)}`);
  if (!(await ask(`${recommendation === "promote" ? "Promote" : "Revert"} ${id}?`))) return;
  await plan.apply();
  printNote(`${id} is ${recommendation === "promote" ? "promoted" : "reverted"}.`);
}
