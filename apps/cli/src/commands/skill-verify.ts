import { type Command, Option } from "@commander-js/extra-typings";
import { blameFlags, libraryCommand, MODEL, wholeNumber, withRuntime, wrongCall } from "../command.ts";
import { draftEvals } from "../verify/draft.ts";
import { showTranscripts } from "../verify/transcripts.ts";
import { tryTriggers } from "../verify/triggers.ts";
import { verifyMany, verifyOne } from "../verify/verify.ts";

export function register(skill: Command): void {
  libraryCommand(
    skill,
    "verify",
    "run a skill's cases with and without it, and recommend what to do",
    "metier skill verify release-notes",
    "metier skill verify release-notes --transcripts 3",
    "metier skill verify --all",
    "metier skill verify --base origin/main --check",
  )
    .argument("[id]")
    .option("--all", "every trial")
    .option("--base <git-ref>", "compare with the content at this ref; with no id, every skill changed since")
    .option("--check", "exit 1 on a revert, or if a skill or a case could not be verified")
    .option("--repeats <n>", "run each case exactly so often in each arm (else up to 3 rounds)", wholeNumber)
    .option("--concurrency <n>", "runs at once (4)", wholeNumber)
    .option("--max-tokens <n>", "stop after spending this many (5000000)", wholeNumber)
    .option("--force", "run both arms again though there is a verdict; attempts are counted")
    .option(...MODEL)
    .option("--grader-model <name>", "the model that grades assertions")
    .option("--network", "give commands the network")
    .option("--unsandboxed", "where there is no sandbox, run commands with all of your rights")
    .addOption(
      new Option(
        "--triggers",
        "try the trigger queries in evals/: is it loaded when it should be?",
      ).conflicts(["all", "base"]),
    )
    .addOption(
      new Option("--transcripts <case>", "show the latest verdict's runs of one case").conflicts([
        "all",
        "base",
        "triggers",
        "force",
      ]),
    )
    .action((id, flags) => {
      if (id !== undefined && flags.all) throw wrongCall("Name a skill or pass --all, not both.");
      if (id === undefined && !flags.all && flags.base === undefined)
        throw wrongCall("Name a skill, or pass --all for every trial.");
      return withRuntime(flags, (runtime) => {
        if (id === undefined) return verifyMany(runtime, flags);
        if (flags.transcripts !== undefined) return showTranscripts(runtime, id, flags.transcripts, flags);
        return flags.triggers ? tryTriggers(runtime, id, flags) : verifyOne(runtime, id, flags);
      }).catch(blameFlags);
    });

  libraryCommand(
    skill,
    "draft-evals",
    "have the model propose eval cases for you to review",
    "metier skill draft-evals release-notes",
  )
    .argument("<id>")
    .option("--count <n>", "how many cases to ask for (10)", wholeNumber)
    .option(...MODEL)
    .option("-y, --yes", "save them without asking")
    .action((id, flags) => withRuntime(flags, (runtime) => draftEvals(runtime, id, flags)).catch(blameFlags));
}
