import { type Command, Option } from "@commander-js/extra-typings";
import { libraryCommand, MODEL, repeated, wholeNumber, withRuntime, wrongCall } from "../command.ts";
import { AGENT, blameSetup, choicesOf, runtimeModel } from "../verify/agents.ts";
import { draftEvals } from "../verify/draft.ts";
import { REPORT } from "../verify/report.ts";
import { SHARD } from "../verify/shard.ts";
import { showTranscripts } from "../verify/transcripts.ts";
import { tryTriggers } from "../verify/triggers.ts";
import { verifyMany, verifyOne } from "../verify/verify.ts";

export function register(skill: Command): void {
  libraryCommand(
    skill,
    "verify",
    "run a skill's cases with and without it, and recommend what to do",
    "metier skill verify release-notes",
    "metier skill verify release-notes --agent claude --agent codex",
    "metier skill verify release-notes --transcripts 3",
    "metier skill verify --all",
    "metier skill verify --base origin/main --check",
    "metier skill verify --base origin/main --check --recorded",
  )
    .argument("[id]")
    .option("--all", "every trial")
    .option("--base <git-ref>", "compare with the content at this ref; with no id, every skill changed since")
    .option("--check", "exit 1 on a revert, or if a skill or a case could not be verified")
    .option("--record", "add the verdict to .metier/evidence, to be committed")
    .addOption(
      new Option("--recorded", "run nothing: take the verdicts from .metier/evidence").conflicts([
        "record",
        "force",
        "agent",
        "model",
        "triggers",
        "transcripts",
      ]),
    )
    .option(...REPORT)
    .option(...SHARD)
    .option("--repeats <n>", "run each case exactly so often in each arm (else up to 3 rounds)", wholeNumber)
    .option("--concurrency <n>", "runs at once (4)", wholeNumber)
    .option("--max-tokens <n>", "stop after spending this many (5000000)", wholeNumber)
    .option("--force", "run both arms again though there is a verdict; attempts are counted")
    .option(AGENT[0], `${AGENT[1]} (repeatable)`, repeated)
    .option(MODEL[0], `${MODEL[1]}; with --agent, that agent's model (repeatable)`, repeated)
    .option("--grader-model <name>", "the model that grades assertions")
    .option("--network", "give commands the network")
    .option("--unsandboxed", "where there is no sandbox, run commands with all of your rights")
    .addOption(
      new Option(
        "--triggers",
        "try the trigger queries in evals/: is it loaded when it should be?",
      ).conflicts(["all", "base", "report", "record"]),
    )
    .addOption(
      new Option("--transcripts <case>", "show the latest verdict's runs of one case").conflicts([
        "all",
        "base",
        "triggers",
        "force",
        "report",
        "record",
      ]),
    )
    .action((id, { agent, model, ...rest }) => {
      const choices = choicesOf(agent, model);
      const several = choices.length > 1 ? choices : undefined;
      const flags = { ...rest, ...(several ? {} : choices[0]) };
      if (id !== undefined && flags.all) throw wrongCall("Name a skill or pass --all, not both.");
      if (id !== undefined && flags.shard)
        throw wrongCall("--shard splits --all or --base. Leave out the id.");
      if (id === undefined && !flags.all && flags.base === undefined)
        throw wrongCall("Name a skill, or pass --all for every trial.");
      return withRuntime({ ...flags, model: runtimeModel(flags) }, (runtime) => {
        if (id === undefined) return verifyMany(runtime, flags, several && { choices });
        if (flags.transcripts !== undefined) return showTranscripts(runtime, id, flags.transcripts, flags);
        if (flags.triggers) return tryTriggers(runtime, id, flags, several);
        return several ? verifyMany(runtime, flags, { choices, id }) : verifyOne(runtime, id, flags);
      }).catch(blameSetup);
    });

  libraryCommand(
    skill,
    "draft-evals",
    "have the model propose eval cases for you to review",
    "metier skill draft-evals release-notes",
    "metier skill draft-evals release-notes --from claude",
  )
    .argument("<id>")
    .option("--count <n>", "how many cases to ask for (10)", wholeNumber)
    .addOption(
      new Option("--from <agent>", "make them of real requests in this agent's logs").choices([
        "claude",
        "codex",
      ] as const),
    )
    .option(AGENT[0], `the agent that drafts: ${AGENT[1]}`)
    .option(...MODEL)
    .option("--unsandboxed", "where there is no sandbox, run that agent with all of your rights")
    .option("-y, --yes", "save them without asking")
    .action((id, flags) =>
      withRuntime({ ...flags, model: runtimeModel(flags) }, (runtime) =>
        draftEvals(runtime, id, flags),
      ).catch(blameSetup),
    );
}
