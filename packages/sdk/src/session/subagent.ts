import {
  type Conversation,
  callsMadeIn,
  type Message,
  runAgent,
  type ToolContext,
  type ToolResult,
  type TurnEnd,
  toolError,
} from "@metier/core";
import { taskFor } from "../disclosure/disclosure.prompt.ts";
import type { Reader, SkillPage } from "../disclosure/load.ts";
import { environmentUpdate, restoreNotes } from "./environment.ts";
import type { SessionParts } from "./parts.ts";
import { planModeNotes } from "./plan-mode.ts";
import type { SubagentEvent } from "./session.ts";
import { isFileNote } from "./system.prompt.ts";
import type { Job } from "./task-tool.ts";
import { SUBAGENT_NOTE } from "./tools.prompt.ts";

/** The job of following a skill. All that its sub-agent knows of the task is the user's latest message. */
export function forkJob(page: SkillPage, messages: readonly Message[]): Job {
  const asked = messages.findLast(({ role }) => role === "user");
  const { content = taskFor(page.skill.id), attachments = [], images } = asked?.role === "user" ? asked : {};
  return { title: page.skill.id, prompt: content, page, files: attachments.filter(isFileNote), images };
}

/** Runs a job in a fresh context, under the parent's policy and in its sandbox, and gives the report. */
export async function runSubagent(parent: SessionParts, job: Job, call: ToolContext): Promise<ToolResult> {
  const { context, policy, model, setups } = parent;
  const { signal, callId = "" } = call;
  const { title, prompt, page, files = [], images } = job;
  const conversation = parent.conversation.subagent(callId);
  const emit = (event: SubagentEvent["event"]) => parent.emit({ type: "subagent", id: callId, title, event });
  const reader = (): Reader => ({ ...setups.reader(), onLoad: emit, fork: undefined });
  const notes = () => [{ text: SUBAGENT_NOTE }, ...planModeNotes(policy.readOnly, [])];

  const skill = page ? [{ text: page.text, retained: page.retained }] : [];
  const attachments = [...environmentUpdate(context, []), ...files, ...skill, ...notes()];
  await conversation.append({ role: "user", content: prompt, attachments, images });
  const events = runAgent({
    model,
    conversation,
    async prepare() {
      await setups.refresh(conversation.transcript);
      return setups.forSubagent(reader(), conversation.transcript);
    },
    // Auto mode's judge must go by what the user asked for, and not by a prompt that a model wrote.
    policy: {
      denial: (tool, plan, own) =>
        policy.denial(tool, plan, { ...own, messages: call.messages, task: title }),
    },
    maxSteps: context.settings.maxSteps,
    signal,
  });
  for await (const event of events) {
    if (event.type === "compaction") await restoreNotes(context, conversation, notes());
    await emit(event);
    if (event.type === "end") return reportOf(event, conversation);
  }
  throw new Error("The sub-agent's turn had no end.");
}

function reportOf(end: TurnEnd, { transcript }: Conversation): ToolResult {
  // A report can repeat what a page said.
  const mark = transcript.some((message) => message.role === "tool" && message.external) && {
    external: true,
  };
  if (end.reason === "done" && end.answer.trim()) return { content: end.answer, ...mark };
  const what =
    end.reason === "error"
      ? `The sub-agent failed: ${end.error.message}`
      : end.reason === "aborted"
        ? "The user interrupted the sub-agent."
        : "The sub-agent ended without a report.";
  return { ...toolError([what, end.answer, ...callsMadeIn(transcript)].filter(Boolean).join("\n")), ...mark };
}
