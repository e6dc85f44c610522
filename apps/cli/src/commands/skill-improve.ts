import { type Command, Option } from "@commander-js/extra-typings";
import { ACCEPT, libraryCommand, MODEL, wholeNumber, withRuntime } from "../command.ts";
import { improve } from "../improve/improve.ts";
import { AGENT, blameSetup, runtimeModel } from "../verify/agents.ts";

export function register(skill: Command): void {
  libraryCommand(
    skill,
    "improve",
    "turn a skill's failures into small edits, kept only on a held-out gain",
    "metier skill improve release-notes",
    "metier skill improve release-notes --model ollama:qwen3 --editor-model anthropic:claude-opus-4-5",
    "metier skill improve release-notes --triggers",
    "metier skill improve release-notes --shorter",
  )
    .argument("<id>")
    .option("--editor-model <name>", "the model that proposes edits (the model or agent in use)")
    .option("--rounds <n>", "the most proposals to ask for (6)", wholeNumber)
    .option("--triggers", "edit only the description, so that it is loaded when it should be")
    .addOption(new Option("--shorter", "look for the smallest text that is no worse").conflicts("triggers"))
    .addOption(
      new Option("--max-loss <points>", "with --shorter, the loss that must be ruled out (5)")
        .argParser(wholeNumber)
        .implies({ shorter: true }),
    )
    .option(
      "--repeats <n>",
      "run each case exactly so often (else 2 to work on, up to 3 held out)",
      wholeNumber,
    )
    .option("--concurrency <n>", "runs at once (4)", wholeNumber)
    .option("--max-tokens <n>", "stop after spending this many (5000000)", wholeNumber)
    .option("--force", "start over, though there is an attempt to go on from")
    .option(...AGENT)
    .option(MODEL[0], `${MODEL[1]}; with --agent, that agent's model`)
    .option("--grader-model <name>", "the model that grades assertions")
    .option("--network", "give commands the network")
    .option("--unsandboxed", "where there is no sandbox, run commands with all of your rights")
    .option(...ACCEPT)
    .option("-y, --yes", "save drafted cases, and land a gain as a trial, without asking")
    .action((id, { triggers, shorter, maxLoss, ...flags }) =>
      withRuntime({ ...flags, model: runtimeModel(flags) }, (runtime) =>
        improve(runtime, id, {
          ...flags,
          aim: triggers ? "triggers" : shorter ? "shorter" : "score",
          maxLoss: maxLoss && maxLoss / 100,
        }),
      ).catch(blameSetup),
    );
}
