import {
  type AgentEvent,
  type Attachment,
  estimateTokens,
  type Incident,
  type Message,
  MetierError,
  messageOf,
  runAgent,
  untilAborted,
} from "@metier/core";
import { attachFiles } from "./attachments.ts";
import { environmentUpdate, restoreNotes } from "./environment.ts";
import type { SessionParts } from "./parts.ts";
import { planModeNotes } from "./plan-mode.ts";
import type { Attached, SessionEvent, TurnOptions } from "./session.ts";
import type { Setup } from "./setups.ts";
import { undoneNote } from "./system.prompt.ts";
import { type FirstCall, userMessage } from "./user-message.ts";

type Turn = TurnOptions & {
  signal: AbortSignal;
  /** Called once the user's message is in the log. */
  onSaved(): Promise<void>;
};

/** Runs one turn of a session. Events that arise beside the loop's own go to `emit`. */
export async function* runTurn(
  parts: SessionParts,
  text: string,
  turn: Turn,
): AsyncGenerator<SessionEvent, void> {
  const { context, conversation, policy, model, setups } = parts;
  const { signal } = turn;
  if (!text.trim()) throw new MetierError("empty-message", "The message is empty.");
  // The window sets the size of a skill's pages, so it is looked up before one is attached.
  const ready = Promise.all([model.lookUp?.(signal), context.servers?.connect()]);
  // A turn that is stopped meanwhile goes on as far as saving its message.
  const [warnings = []] = await untilAborted(ready, signal).catch((error) => {
    if (!signal.aborted) throw error;
    return [];
  });
  for (const warning of warnings) void parts.emit(warning);
  await setups.refresh(conversation.transcript);
  const firstCall = await addMessage(parts, { ...turn, text }, turn, { opensTurn: true });
  await turn.onSaved();
  setups.toolbox.changes.beginTurn();

  // A first call or an attached file may touch a folder that has instructions and skills of its own.
  let isFresh = !firstCall && !turn.files?.length;
  const prepare = async (): Promise<Setup> => {
    if (!isFresh) await catchUp(parts, turn);
    isFresh = false;
    return setups.forSession(conversation.transcript);
  };
  const { maxSteps } = context.settings;
  let partial = "";
  for await (const event of runAgent({ model, conversation, prepare, firstCall, policy, maxSteps, signal })) {
    if (event.type === "text") partial += event.text;
    if (event.type === "reply" || event.type === "retry") partial = "";
    const incident = incidentOf(event, partial);
    // A log that takes no more must not hide how the turn ended. The next message reports it.
    if (incident) await conversation.note(incident).catch(() => {});
    if (event.type === "compaction")
      await restoreNotes(context, conversation, planModeNotes(policy.readOnly, []));
    yield event;
  }
}

function incidentOf(event: AgentEvent, partial: string): Incident | undefined {
  if (event.type === "compaction") return { kind: "compaction" };
  if (event.type !== "end") return undefined;
  if (event.reason === "error") return { kind: "error", ...event.error, ...(partial && { partial }) };
  return event.reason === "aborted" ? { kind: "stopped" } : undefined;
}

/** Takes up what has happened during a step: changes to the library, and what the user has said. */
async function catchUp(parts: SessionParts, turn: Turn): Promise<void> {
  await parts.setups.refresh(parts.conversation.transcript);
  const messages = turn.signal.aborted ? [] : (turn.steer?.() ?? []);
  for (const message of messages)
    await addMessage(parts, message, turn, { opensTurn: false }).catch((error) =>
      parts.emit({
        type: "warning",
        code: "unsent-message",
        message: `A message was not sent. ${messageOf(error)}`,
      }),
    );
  if (messages.some(({ files }) => files?.length)) await parts.setups.refresh(parts.conversation.transcript);
}

async function addMessage(
  { context, conversation, policy, model, setups, notes, emit }: SessionParts,
  { text, files = [], images: given = [] }: { text: string } & Attached,
  { signal, onProgress }: Turn,
  { opensTurn }: { opensTurn: boolean },
): Promise<FirstCall | undefined> {
  const { messages, transcript } = conversation;
  const { workspace, wants } = setups.toolbox;
  const { content, skills, firstCall } = await userMessage(text, {
    model,
    reader: { ...setups.reader(), ...(!opensTurn && { fork: undefined }) },
    messages,
    wants,
    opensTurn,
    signal,
    onProgress,
    onWarning: (message) => void emit({ type: "warning", message }),
    onUsage(usage) {
      const contextTokens = estimateTokens({ ...setups.forSession(transcript), messages });
      void emit({ type: "reply", text: "", usage, contextTokens });
    },
  });
  const attached = await attachFiles(files, {
    workspace,
    policy,
    contextWindow: model.contextWindow,
    signal,
    emit,
  });
  const attachments = [
    ...environmentUpdate(context, messages),
    ...undoNotes(transcript),
    ...notes,
    ...attached.attachments,
    ...skills,
    ...planModeNotes(policy.readOnly, transcript),
  ];
  const images = [...given, ...attached.images];
  await conversation.append(
    {
      role: "user",
      content,
      attachments: attachments.length > 0 ? attachments : undefined,
      ...(images.length > 0 && { images }),
    },
    content === text ? undefined : { typed: text },
  );
  notes.length = 0;
  return firstCall;
}

// Read from the log, since the chat in which the user undid a turn may have ended since.
function undoNotes(transcript: readonly Message[]): Attachment[] {
  const incidents = transcript.at(-1)?.incidents ?? [];
  return incidents.flatMap((each) => (each.kind === "undo" ? { text: undoneNote(each.restored) } : []));
}
