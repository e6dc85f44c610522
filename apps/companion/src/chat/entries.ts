import { type Message, type SessionEvent, stepsOf } from "@metier/sdk";
import { applyChange, type ChatChange, type Entry } from "../chat-view.ts";

const SUBAGENT_OUTPUT = 2_000;

/** What one event of a turn changes in the entries. */
export function changeFor(event: SessionEvent, entries: readonly Entry[]): ChatChange | undefined {
  const add = (entry: Entry): ChatChange => ({ at: entries.length, entry });
  const note = (text: string): Entry => ({ kind: "notice", tone: "info", text });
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
      const state = event.denied ? "denied" : event.result.isError ? "failed" : "done";
      return call?.kind === "call"
        ? { at, entry: { ...call, state, output: event.result.content } }
        : undefined;
    }
    case "skill":
      return event.page === 1 ? add({ kind: "skill", id: event.id, trial: event.trial }) : undefined;
    case "subagent":
      return subagentChange(event, entries);
    case "warning":
      return add(note(event.message));
    case "compaction":
      return add(note("Earlier messages were summed up to make room."));
    case "end":
      if (event.reason === "error") return add({ kind: "notice", tone: "error", text: event.error.message });
      return event.reason === "aborted" ? add(note("Stopped.")) : undefined;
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
  return stepsOf(messages).map(entryOf);
}

function entryOf(step: ReturnType<typeof stepsOf>[number]): Entry {
  if (step.kind !== "call") return step;
  const { kind, id, name, subject, input, result } = step;
  const state = !result ? "open" : result.isError ? "failed" : "done";
  const preview = { summary: subject || name, blocks: [{ kind: "text" as const, text: input }] };
  const work = step.subagent?.filter((each) => each.kind === "call" || each.kind === "skill");
  return {
    kind,
    id,
    name,
    preview,
    state,
    output: result?.content,
    subagent: work?.map(entryOf).map(shortened),
  };
}

function isSpoken({ kind }: Entry): boolean {
  return kind === "answer" || kind === "reasoning";
}
