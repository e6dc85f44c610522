import { type Message, type Overview, type Runtime, stepsOf } from "@metier/sdk";
import manifest from "../../package.json" with { type: "json" };
import { color } from "../terminal/output.ts";
import { problemsLine } from "../terminal/overview.ts";
import { oneLine, plain, plural, shortPath } from "../terminal/text.ts";
import { answer, type Entry, failure, note, said, warning } from "./entries.ts";
import { bySubagent, callStep, contextStep } from "./steps.ts";

type Step = ReturnType<typeof stepsOf>[number];

const REPLAYED_MESSAGES = 100;
const RECALLED_SESSIONS = 3;

/** What was found: skills by scope, instructions, and one line for any problems. */
export function opening(overview: Overview): Entry[] {
  const scopes = Object.entries(overview.skills).filter(([, count]) => count > 0);
  const total = scopes.reduce((sum, [, count]) => sum + count, 0);
  const byScope = scopes.map(([scope, count]) => plural(count, scope, scope)).join(", ");
  const found = [
    total > 0
      ? `${plural(total, "skill")}: ${byScope}`
      : "No skills yet. Start one with: metier skill new <name>",
    ...(overview.instructions.length > 0
      ? [`Instructions: ${overview.instructions.map(shortPath).join(", ")}`]
      : []),
  ];
  const title = `${color.bold("Metier")} ${color.dim(manifest.version)}  ${plain(shortPath(overview.cwd))}`;
  const problems = problemsLine(overview);
  return [
    { kind: "note", text: [title, ...found.map((line) => color.dim(plain(line)))].join("\n") },
    ...(problems ? [warning(problems)] : []),
  ];
}

/** The end of a resumed session, much as it first looked. */
export function replay(transcript: readonly Message[]): Entry[] {
  const entries = stepsOf(transcript.slice(-REPLAYED_MESSAGES)).flatMap((step) => [
    ...replayStep(step),
    ...(step.incidents ?? []).flatMap(replayIncident),
  ]);
  const earlier = transcript.length - REPLAYED_MESSAGES;
  return earlier > 0 ? [note(`… ${plural(earlier, "earlier message")}`), ...entries] : entries;
}

function replayStep(step: Step): Entry[] {
  if (step.kind === "user") return [said(step.typed ?? step.text)];
  if (step.kind === "answer") return [answer(step.text)];
  if (step.kind === "skill") return [contextStep(`Loaded skill ${step.id}`)];
  const inner = (step.subagent ?? []).flatMap((each) => (each.kind === "call" ? replayCall(each) : []));
  return [
    ...inner.map((entry) => bySubagent(oneLine(step.subject).slice(0, 40), entry)),
    ...replayCall(step),
  ];
}

function replayCall({
  name,
  subject,
  result,
  preview,
  denied = false,
}: Extract<Step, { kind: "call" }>): Entry[] {
  if (!result || (name === "skill" && result.retained)) return [];
  return [callStep(preview ?? { summary: `${name} ${subject}` }, { name, result, denied })];
}

function replayIncident(incident: NonNullable<Step["incidents"]>[number]): Entry[] {
  switch (incident.kind) {
    case "stopped":
      return [note("Interrupted.")];
    case "error":
      return [...(incident.partial ? [answer(incident.partial)] : []), failure(incident.message)];
    case "compaction":
      return [contextStep("Compacted the context")];
    case "undo":
      return [note(`Restored ${incident.restored.join(", ")}.`)];
  }
}

/** What the user typed in this project's latest sessions, oldest first. A log that cannot be read adds nothing. */
export async function earlierMessages({ sessions }: Runtime): Promise<string[]> {
  const latest = (await sessions.list()).slice(0, RECALLED_SESSIONS).reverse();
  const transcripts = await Promise.all(latest.map(({ id }) => sessions.read(id).catch(() => [])));
  return transcripts
    .flat()
    .flatMap(({ role, content, display }) => (role === "user" ? plain(display?.typed ?? content) : []));
}
