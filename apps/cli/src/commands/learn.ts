import { type Command, Option } from "@commander-js/extra-typings";
import type { LearnReport, SessionLesson } from "@metier/sdk";
import { interruption, libraryCommand, repeated, withRuntime } from "../command.ts";
import { projectionLines, reportProblems } from "../memory/projection.ts";
import { color, printError, report } from "../terminal/output.ts";
import { progress } from "../terminal/progress.ts";
import { clip } from "../terminal/table.ts";
import { oneLine, plural } from "../terminal/text.ts";

export function register(program: Command): void {
  libraryCommand(
    program,
    "learn",
    "record the durable facts of finished sessions",
    "metier learn --dry-run",
    "metier learn --from claude",
  )
    .addOption(
      new Option("--from <agent>", "read that agent's sessions in this project").choices([
        "claude",
        "codex",
      ] as const),
    )
    .option("--dry-run", "show the rows, and write nothing")
    .option("--session <id>", "read this session, even if it was read before (repeatable)", repeated)
    .option("--model <name>", "the model that reads the sessions")
    .action((flags) =>
      withRuntime(flags, async (runtime) => {
        const line = progress();
        const learning = runtime.memory.learn({
          from: flags.from,
          dryRun: flags.dryRun,
          sessions: flags.session,
          signal: interruption(),
          onProgress: ({ done, total, title }) =>
            line.update(`Reading session ${done + 1} of ${total}: ${title}`),
        });
        const learned = await learning.finally(line.done);
        report(flags, learned, (safe) => render(safe, flags.from));
        if (learned.projection) reportProblems(flags, learned.projection.diagnostics);
        for (const { session, error } of learned.sessions) {
          if (!error) continue;
          printError(`Session ${session} is still unread. ${error.message}`);
          process.exitCode = 1;
        }
      }),
    );
}

function render({ dryRun, sessions, projection }: LearnReport, from?: string): string[] {
  const read = sessions.filter(({ error }) => !error);
  const rows = plural(read.flatMap((lesson) => lesson.rows).length, "row");
  const total = `Read ${plural(read.length, "session")}${dryRun ? `; would add ${rows}` : ` and added ${rows}`}.`;
  const none = from
    ? `The logs of ${from} hold no finished session of this project that is unread.`
    : "Every finished session has been read.";
  return [
    ...read.flatMap(lessonLines),
    sessions.length > 0 ? total : none,
    ...(projection ? projectionLines(projection) : []),
  ];
}

function lessonLines({ session, title, rows, rejected, statements }: SessionLesson): string[] {
  if (rows.length + rejected.length === 0) return [];
  return [
    `${color.bold(session)}  ${color.dim(clip(title, 60))}`,
    ...rows.flatMap((row) => [
      `  ${color.green(row.op)} ${row.id}: ${statements[row.id]}`,
      ...("reason" in row ? [`    ${oneLine(row.reason)}`] : []),
      color.dim(`    "${row.quote}"`),
    ]),
    ...rejected.flatMap(({ fact = "a proposal", message }) => [
      `  ${color.yellow("skipped")} ${oneLine(fact)}`,
      color.dim(`    ${message}`),
    ]),
    "",
  ];
}
