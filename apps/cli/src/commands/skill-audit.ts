import type { Command } from "@commander-js/extra-typings";
import type { Audit, Measurement, Runtime } from "@metier/sdk";
import { withProgress } from "../care/progress.ts";
import { renderAudit, renderMeasurement } from "../care/render-audit.ts";
import { libraryCommand, MODEL, wholeNumber, withRuntime, wrongCall } from "../command.ts";
import { printNote, report } from "../terminal/output.ts";
import { AGENT, blameSetup, runtimeModel } from "../verify/agents.ts";
import { REPORT, saveReport } from "../verify/report.ts";
import { SHARD } from "../verify/shard.ts";
import { optionsOf, type VerifyFlags } from "../verify/verify.ts";

export function register(skill: Command): void {
  libraryCommand(
    skill,
    "audit",
    "say what the library costs, what is used, and what to do next",
    "metier skill audit",
    "metier skill audit --measure --agent claude --max-tokens 2000000",
  )
    .option("--all", "list every skill, with its advice")
    .option("--measure", "verify each skill against its absence, the most used first")
    .optionsGroup("With --measure:")
    .option("--max-tokens <n>", "stop after spending this many (5000000)", wholeNumber)
    .option(...AGENT)
    .option(MODEL[0], `${MODEL[1]}; with --agent, that agent's model`)
    .option("--grader-model <name>", "the model that drafts cases and grades assertions")
    .option("--repeats <n>", "run each case exactly so often in each arm (else up to 3 rounds)", wholeNumber)
    .option("--concurrency <n>", "runs at once (4)", wholeNumber)
    .option("--record", "add the verdicts to .metier/evidence, to be committed")
    .option(...REPORT)
    .option(...SHARD)
    .option("--network", "give commands the network")
    .option("--unsandboxed", "where there is no sandbox, run commands with all of your rights")
    .action(({ all, measure, json, skillsDir, ...flags }) => {
      if (!measure && Object.keys(flags).length > 0)
        throw wrongCall("That option is for measuring, which spends tokens. Add --measure.");
      return withRuntime({ skillsDir, model: runtimeModel(flags) }, async (runtime) => {
        const audit = (): Promise<Audit> =>
          withProgress("Checking", (onProgress) => runtime.care.audit({ onProgress }));
        const measured = measure && (await measureLibrary(runtime, await audit(), flags));
        report({ json }, { ...(await audit()), measured }, (safe) => [
          ...(safe.measured ? renderMeasurement(safe, safe.measured, flags.record) : []),
          ...renderAudit(safe, all),
        ]);
        if (measured) await saveReport(runtime, measured.results, flags);
        if (measured?.stopped && measured.stopped.code !== "token-ceiling") process.exitCode = 1;
      }).catch(blameSetup);
    });
}

function measureLibrary({ verifier }: Runtime, audit: Audit, flags: VerifyFlags): Promise<Measurement> {
  const ids = audit.skills.flatMap(({ id, enabled }) => (enabled ? id : []));
  return verifier.measure(ids, {
    ...optionsOf({ agent: audit.agent, ...flags }),
    onDraft: (id) => printNote(`${id} has no cases, so a model drafts some.`),
  });
}
