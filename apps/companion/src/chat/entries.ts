import { type Image, type Message, type SessionEvent, stepsOf } from "@metier/sdk";
import { applyChange, type CallEntry, type ChatChange, type Entry, type UserEntry } from "../chat-view.ts";
import { inTheApp } from "../remedies.ts";
import { refOf } from "./images.ts";

type Step = ReturnType<typeof stepsOf>[number];

const SUBAGENT_OUTPUT = 2_000;
const STOPPED = note("Stopped.");
const COMPACTED = note("Earlier messages were summed up to make room.");

/** What one event of a turn changes in the entries. */
export function changeFor(event: SessionEvent, entries: readonly Entry[]): ChatChange | undefined {
  const add = (entry: Entry): ChatChange => ({ at: entries.length, entry });
  switch (event.type) {
    case "text":
    case "reasoning": {
      const kind = event.type === "text" ? "answer" : "reasoning";
      return entries.at(-1)?.kind === kind ? { more: event.text } : add({ kind, text: event.text });
    }
    case "reply":
      return undefined;
    case "retry": {
      const kept = entries.slice(0, entries.findLastIndex((entry) => !isSpoken(entry)) + 1);
      return { set: { entries: [...kept, note(`Trying again: ${event.reason}`)] } };
    }
    case "tool-start":
      return add({ kind: "call", id: event.id, name: event.name, preview: event.preview, state: "open" });
    case "tool-end": {
      const at = entries.findLastIndex((entry) => entry.kind === "call" && entry.id === event.id);
      const call = entries[at];
      return call?.kind === "call"
        ? { at, entry: { ...call, ...outcomeOf(event.result, event.denied) } }
        : undefined;
    }
    case "skill":
      return event.page === 1 ? add({ kind: "skill", id: event.id, trial: event.trial }) : undefined;
    case "subagent":
      return subagentChange(event, entries);
    case "warning":
      return add(note(inTheApp(event.message, event.code)));
    case "compaction":
      return add(COMPACTED);
    case "end":
      if (event.reason === "error") return add(failure(event.error));
      return event.reason === "aborted" ? add(STOPPED) : undefined;
  }
}

// Each change sends the whole entry again, so it has no words of the sub-agent's, and little of each result.
function subagentChange(
  { id, event }: Extract<SessionEvent, { type: "subagent" }>,
  entries: readonly Entry[],
): ChatChange | undefined {
  const at = entries.findLastIndex((entry) => entry.kind === "call" && entry.id === id);
  const call = entries[at];
  if (call?.kind !== "call" || ["text", "reasoning", "end"].includes(event.type)) return undefined;
  const view = { entries: call.subagent ?? [], running: true, approvals: [] };
  const change = changeFor(event, view.entries);
  return change && { at, entry: { ...call, subagent: applyChange(view, change).entries.map(shortened) } };
}

function shortened(entry: Entry): Entry {
  if (entry.kind !== "call" || !entry.output || entry.output.length <= SUBAGENT_OUTPUT) return entry;
  return { ...entry, output: `${entry.output.slice(0, SUBAGENT_OUTPUT - 1)}…` };
}

/** A saved transcript, as its turns would have shown it. */
export function entriesOf(messages: readonly Message[]): Entry[] {
  return stepsOf(messages).flatMap((step) => [
    entryOf(step),
    ...(step.incidents ?? []).flatMap(incidentEntries),
  ]);
}

export function endsInPlanMode(entries: readonly Entry[]): boolean {
  return (
    entries.findLast((entry): entry is UserEntry => entry.kind === "user" && !entry.unsent)?.planning ?? false
  );
}

export function userEntry(message: { text: string; images?: Image[]; planning?: boolean }): UserEntry {
  const { text, images = [], planning } = message;
  return {
    kind: "user",
    text,
    ...(images.length > 0 && { images: images.map(refOf) }),
    ...(planning && { planning }),
  };
}

function entryOf(step: Step): Entry {
  if (step.kind === "user") return userEntry({ ...step, text: step.typed ?? step.text });
  if (step.kind === "answer") return { kind: "answer", text: step.text };
  if (step.kind === "skill") return { kind: "skill", id: step.id };
  const { kind, id, name, subject, input, result, denied } = step;
  const preview = step.preview ?? { summary: subject || name, blocks: [{ kind: "text", text: input }] };
  const work = step.subagent?.filter((each) => each.kind === "call" || each.kind === "skill");
  const call = { kind, id, name, preview, subagent: work?.map(entryOf).map(shortened) };
  return result ? { ...call, ...outcomeOf(result, denied) } : { ...call, state: "open" };
}

function outcomeOf(
  { content, isError, images }: NonNullable<Extract<Step, { kind: "call" }>["result"]>,
  denied = false,
): Pick<CallEntry, "state" | "output" | "images"> {
  return {
    state: denied ? "denied" : isError ? "failed" : "done",
    output: content,
    images: images?.map(refOf),
  };
}

function incidentEntries(incident: NonNullable<Step["incidents"]>[number]): Entry[] {
  switch (incident.kind) {
    case "stopped":
      return [STOPPED];
    case "compaction":
      return [COMPACTED];
    case "undo":
      return [{ kind: "report", preview: { summary: `Restored ${incident.restored.join(", ")}.` } }];
    case "error":
      return incident.partial
        ? [{ kind: "answer", text: incident.partial }, failure(incident)]
        : [failure(incident)];
  }
}

function note(text: string): Entry {
  return { kind: "notice", tone: "info", text };
}

function failure({ code, message }: { code: string; message: string }): Entry {
  return { kind: "notice", tone: "error", text: inTheApp(message, code) };
}

function isSpoken({ kind }: Entry): boolean {
  return kind === "answer" || kind === "reasoning";
}
