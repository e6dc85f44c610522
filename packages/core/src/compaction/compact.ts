import { type Model, type ModelRequest, workingWindow } from "../model/model.ts";
import { estimateTokens } from "../model/tokens.ts";
import type { Conversation } from "../session/conversation.ts";
import { chooseKept } from "./keep.ts";
import { summarize } from "./summarize.ts";
import { summaryNote } from "./summary.prompt.ts";

// The rest of the window is for the reply, and for the estimate's error.
const COMPACT_AT = 0.8;

/** The parts of a request that compaction never touches. */
export type Prompt = Pick<ModelRequest, "system" | "tools">;

/** Estimated tokens in the context before and after a compaction. */
export interface Compaction {
  before: number;
  after: number;
}

/** About how many tokens the next request would have. */
export function contextTokens(conversation: Conversation, prompt: Prompt): number {
  return Math.round(estimateTokens({ ...prompt, messages: conversation.messages }) * conversation.tokenRatio);
}

export function isNearlyFull(model: Model, conversation: Conversation, prompt: Prompt): boolean {
  const contextWindow = workingWindow(model);
  const fixed = promptTokens(prompt) * conversation.tokenRatio;
  return (
    fixed < contextWindow &&
    contextTokens(conversation, prompt) > fixed + tokensForMessages(contextWindow, fixed)
  );
}

export function promptTokens(prompt: Prompt): number {
  return estimateTokens({ ...prompt, messages: [] });
}

// A prompt that takes most of the window still leaves the messages a share of the rest.
function tokensForMessages(window: number, prompt: number): number {
  return Math.max(0, window * COMPACT_AT - prompt, (window - prompt) * 0.6);
}

/**
 * Sums up a conversation, keeping the user's task, retained texts and the latest steps word for word.
 * After an overflow the stated window is known to be wrong, so the refused request sets the bound.
 */
export async function compact(
  { model, conversation, signal }: { model: Model; conversation: Conversation; signal: AbortSignal },
  prompt: Prompt,
  { overflowed = false } = {},
): Promise<Compaction | undefined> {
  const { messages, tokenRatio } = conversation;
  if (messages.length < 2) return undefined;
  const before = contextTokens(conversation, prompt);
  const generousWindow = Math.max(before * 2, 16_000);
  const window = Math.min(workingWindow(model), overflowed ? before * 0.9 : generousWindow) / tokenRatio;
  const free = tokensForMessages(window, promptTokens(prompt));

  const { task, attachments, dropped, tail } = chooseKept(messages, free * 0.65);
  const older = messages.slice(0, messages.length - tail.length);
  const summary = await summarize(model, older, { window, limit: Math.max(free * 0.15, 200) }, signal);
  attachments.push({ text: summaryNote(summary) }, ...(task.attachments ?? []), ...dropped);
  await conversation.replace([{ ...task, attachments }, ...tail]);
  return { before, after: contextTokens(conversation, prompt) };
}
