import { type Message, MetierError, type RunRecord, type Runtime } from "@metier/sdk";
import { color, report } from "../terminal/output.ts";
import { plural } from "../terminal/text.ts";
import { percent, seconds, verdictOrigin } from "./figures.ts";

const RESULT_LINES = 12;

/** Prints both arms' runs of one case, from the verdict that `list` shows. It runs nothing. */
export async function showTranscripts(
  runtime: Runtime,
  id: string,
  caseId: string,
  flags: { json?: true; agent?: string },
): Promise<void> {
  const { agent = "metier" } = flags;
  const marks = (await runtime.verifier.verdicts(id)).filter(
    ({ model, recorded }) => !recorded && (agent === "metier" || model?.startsWith(`${agent}:`)),
  );
  const mark = marks.find(({ stale }) => !stale) ?? marks[0];
  if (!mark)
    throw new MetierError(
      "no-verdict",
      `${id} has no verdict on this machine. Run: metier skill verify ${id}`,
    );
  const runs = await runtime.verifier.transcripts(mark.verdictId, caseId);
  if (runs.length === 0) {
    const { cases } = await runtime.verifier.verdict(mark.verdictId);
    const ran = cases.filter(({ candidate }) => candidate.runs.length > 0).map((each) => each.id);
    throw new MetierError(
      "unknown-case",
      `The verdict has no runs of case "${caseId}". Its cases are: ${ran.join(", ") || "none"}.`,
    );
  }
  report(flags, { id, ...mark, runs }, (safe) => [
    color.dim(`Verdict: ${safe.recommendation}${verdictOrigin(safe)}`),
    "",
    ...safe.runs.flatMap(renderRun),
  ]);
}

function renderRun(run: RunRecord): string[] {
  const status = (run.status === "passed" ? color.green : color.red)(run.status);
  const details = [
    run.score !== undefined && `score ${percent(run.score)}`,
    plural(run.tokens, "token"),
    seconds(run.durationMs),
    run.reused && "reused",
  ];
  return [
    `${color.bold(`${run.arm}, run ${run.repeat}: ${status}`)} ${color.dim(details.filter(Boolean).join(", "))}`,
    ...run.transcript.flatMap(renderMessage),
    ...run.files.map((file) =>
      labelled(
        "file",
        "text" in file ? `${file.path}\n${firstLines(file.text)}` : `${file.path} ${file.problem}`,
      ),
    ),
    ...(run.expected ? [labelled("wanted", run.expected)] : []),
    ...run.grades.map(({ passed, criterion, evidence }) =>
      labelled(passed ? "holds" : "fails", `${criterion}\n${evidence}`),
    ),
    ...(run.problem ? [labelled("ended", run.problem)] : []),
    "",
  ];
}

function renderMessage(message: Message): string[] {
  if (message.role === "user") {
    const attached = message.attachments?.map(({ text }) => labelled("given", firstLines(text))) ?? [];
    return [...attached, labelled("user", message.content)];
  }
  if (message.role === "tool") return [labelled("result", firstLines(message.content))];
  const calls = message.toolCalls.map((call) => labelled("call", `${call.name} ${call.arguments}`));
  return [...(message.content.trim() ? [labelled("agent", message.content)] : []), ...calls];
}

function labelled(label: string, text: string): string {
  return `  ${color.dim(label.padEnd(7))}${text.trim().replaceAll("\n", `\n${" ".repeat(9)}`)}`;
}

function firstLines(text: string): string {
  const lines = text.trim().split("\n");
  const rest = lines.splice(RESULT_LINES);
  return [...lines, ...(rest.length > 0 ? [`… ${plural(rest.length, "more line")} under --json`] : [])].join(
    "\n",
  );
}
