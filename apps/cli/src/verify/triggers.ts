import type { AgentChoice, Runtime, Triggers, VerifyFailure } from "@metier/sdk";
import { interruption } from "../command.ts";
import { color, printNote, report } from "../terminal/output.ts";
import { progress } from "../terminal/progress.ts";
import { table } from "../terminal/table.ts";
import { plural } from "../terminal/text.ts";
import { percent } from "./figures.ts";
import type { VerifyFlags } from "./verify.ts";

/** Reports whether the model loads a skill when it should, and only then: on one agent, or on each of `choices`. */
export async function tryTriggers(
  { verifier }: Runtime,
  id: string,
  flags: VerifyFlags,
  choices?: AgentChoice[],
): Promise<void> {
  const { repeats, concurrency, maxTokens, agent, model, unsandboxed } = flags;
  const line = progress();
  const onProgress = (done: number, total: number): void =>
    done === 0
      ? printNote(`Trying the queries of ${id}: ${plural(total, "run")}.`)
      : line.update(`${done} of ${total} runs`);
  const options = {
    repeats,
    concurrency,
    maxTokens,
    agent,
    model,
    unsandboxed,
    onProgress,
    signal: interruption(),
  };
  const fails = (result: Triggers | VerifyFailure): boolean =>
    "error" in result || (flags.check === true && !result.queries.every(isRight));
  if (choices) {
    const all = await verifier.triggersAcross(choices, { ...options, id }).finally(line.done);
    report(flags, all, ({ results }) => results.flatMap(renderOneOfSeveral).slice(1));
    if (all.results.some(fails)) process.exitCode = 1;
  } else {
    const triggers = await verifier.triggers(id, options).finally(line.done);
    report(flags, triggers, renderTriggers);
    if (fails(triggers)) process.exitCode = 1;
  }
}

function renderOneOfSeveral(result: Triggers | VerifyFailure): string[] {
  const lines = "error" in result ? [color.red(result.error.message)] : renderTriggers(result);
  return ["", color.bold(`On ${result.model}`), ...lines];
}

function isRight({ triggered, shouldTrigger, runs }: Triggers["queries"][number]): boolean {
  return runs > 0 && triggered === shouldTrigger;
}

function renderTriggers({ id, queries, precision, recall, errors }: Triggers): string[] {
  const rows = queries.map((query) => [
    isRight(query) ? color.green("✓") : color.red("✗"),
    query.shouldTrigger ? "load" : "skip",
    `${query.loads}/${query.runs}`,
    query.loadedInstead.join(", ") || "-",
    query.query,
  ]);
  const rate = (value: number | null): string => (value === null ? "not defined" : percent(value));
  return [
    ...table(rows, ["", "should", "loaded", "instead", "query"]),
    "",
    ...(errors > 0 ? [`${color.yellow("note:")} ${plural(errors, "run")} erred, and did not count.`] : []),
    color.bold(`${id}: precision ${rate(precision)}, recall ${rate(recall)}`),
  ];
}
