import { type Command, Option } from "@commander-js/extra-typings";
import type { Switched } from "@metier/sdk";
import { withProgress } from "../care/progress.ts";
import { renderCheckup, renderStats } from "../care/render.ts";
import { libraryCommand, wholeNumber, withRuntime, wrongCall } from "../command.ts";
import { color, printNote, report } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { shortPath } from "../terminal/text.ts";

const NOTHING_ASKED = "accepted for scripts; only a setting changes, so nothing is asked";

export function register(skill: Command): void {
  libraryCommand(
    skill,
    "search",
    "find skills for a word or a task",
    'metier skill search "fill in a PDF form"',
  )
    .argument("<query...>")
    .option("--limit <n>", "the most results", wholeNumber, 10)
    .action((words, flags) =>
      withRuntime(flags, async ({ care }) => {
        const query = words.join(" ");
        if (!query.trim()) throw wrongCall("The query is empty. Give a word, or describe the task.");
        const results = await withProgress("Indexing", (onProgress) =>
          care.search(query, { limit: flags.limit, onProgress }),
        );
        report(flags, { results }, (safe) =>
          table(
            safe.results.map(({ id, scope, enabled, description }) => [
              id,
              color.dim(enabled ? scope : `${scope} · disabled`),
              description,
            ]),
          ),
        );
        if (results.length === 0 && !flags.json) printNote("No skill matches. Try other words.");
      }),
    );

  libraryCommand(skill, "enable", "let a disabled skill be used again", "metier skill enable release-notes")
    .argument("<id>")
    .option("-y, --yes", NOTHING_ASKED)
    .action((id, flags) =>
      withRuntime(flags, async ({ care }) => report(flags, await care.enable(id), renderSwitched)),
    );

  libraryCommand(
    skill,
    "disable",
    "turn a skill off, and keep its files",
    "metier skill disable release-notes",
  )
    .argument("<id...>")
    .option("--project", "in this project's settings (the default for a project's skill)")
    .addOption(
      new Option("--global", "in your own settings (the default for any other)").conflicts("project"),
    )
    .option("-y, --yes", NOTHING_ASKED)
    .action((ids, flags) =>
      withRuntime(flags, async ({ care }) => {
        const scope = flags.global ? "user" : flags.project && "project";
        const results: Switched[] = [];
        for (const id of ids) results.push(await care.disable(id, { scope }));
        const [only, second] = results;
        if (only && !second) report(flags, only, renderSwitched);
        else report(flags, { results }, (safe) => safe.results.map(renderSwitched));
      }),
    );

  libraryCommand(skill, "stats", "show how skills are used, and what the catalog costs", "metier skill stats")
    .argument("[id]", "one skill")
    .option("--all", "list every skill that was never loaded, too")
    .action((id, flags) =>
      withRuntime(flags, async ({ care }) =>
        report(flags, await care.stats(id), (stats) => renderStats(stats, flags.all)),
      ),
    );

  libraryCommand(
    skill,
    "doctor",
    "explain why a skill does not reach the model, and find what needs care",
    "metier skill doctor",
    "metier skill doctor release-notes",
  )
    .argument("[id]", "one skill")
    .option("--all", "list every problem, not the first few of each kind")
    .option("--check", "exit with 1 on any error or warning")
    .action((id, flags) =>
      withRuntime(flags, async ({ care }) => {
        const checkup = await withProgress("Checking", (onProgress) => care.doctor({ id, onProgress }));
        report(flags, checkup, (safe) => renderCheckup(safe, { id, all: flags.all }));
        if (flags.check && checkup.diagnostics.some(({ severity }) => severity !== "info"))
          process.exitCode = 1;
      }),
    );
}

function renderSwitched({ id, enabled, files }: Switched): string {
  const state = enabled ? "enabled" : "disabled";
  return files.length > 0
    ? `${id} is now ${state}, in ${files.map(shortPath).join(" and ")}.`
    : `${id} is already ${state}.`;
}
