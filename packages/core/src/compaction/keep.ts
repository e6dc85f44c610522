import { createHash } from "node:crypto";
import { clipMiddle } from "../clip.ts";
import { type Attachment, type Message, retainedIn } from "../model/message.ts";
import { estimateTokens, textTokens } from "../model/tokens.ts";
import { earlierRequestNote } from "./summary.prompt.ts";

const REQUEST_KEY = "request:";
const SHORTEST_RESULT = 100;

interface Kept {
  /** The user's latest message, which always stays. */
  task: string;
  attachments: Attachment[];
  /** What the model is told of retained texts that did not fit. */
  dropped: string[];
  /** The latest whole steps. */
  tail: Message[];
}

/** Chooses what outlives a compaction word for word, in about `room` tokens. */
export function chooseKept(messages: readonly Message[], room: number): Kept {
  const taskIndex = messages.findLastIndex(({ role }) => role === "user");
  const task = messages[taskIndex]?.content ?? "";
  const texts = [
    ...retainedIn(messages.map((message, i) => (i < taskIndex ? retainRequest(message) : message))).values(),
  ];
  const requests = texts.filter(({ retained }) => retained.key.startsWith(REQUEST_KEY));
  const others = texts.filter((text) => !requests.includes(text));

  const steps = messages.slice(taskIndex + 1);
  const unread = unreadResults(steps, room - textTokens(task));
  const inUnread = retainedIn(unread);
  let left = room - textTokens(task) - tokensOf(unread);
  const fitting = new Set<Attachment>();
  const take = (candidates: Required<Attachment>[], reserve = 0) => {
    for (const candidate of candidates) {
      if (inUnread.has(candidate.retained.key) || textTokens(candidate.text) > left - reserve) continue;
      left -= textTokens(candidate.text);
      fitting.add(candidate);
    }
  };
  take([...requests.slice(0, 1), ...others.toReversed()]);
  take(requests.slice(1).reverse(), left / 2);

  const tail = [...latestSteps(steps.slice(0, steps.length - unread.length), left / 2), ...unread];
  const inTail = retainedIn(tail);
  const before = texts.filter(({ retained }) => !inTail.has(retained.key));
  return {
    task,
    attachments: before.filter((text) => fitting.has(text)),
    dropped: before
      .filter((text) => !fitting.has(text) && text.retained.ifDropped)
      .map((text) => text.retained.ifDropped),
    tail,
  };
}

function retainRequest(message: Message): Message {
  if (message.role !== "user" || !message.content) return message;
  const digest = createHash("sha256").update(message.content).digest("hex").slice(0, 16);
  const request = {
    text: earlierRequestNote(message.content),
    retained: { key: REQUEST_KEY + digest, digest, ifDropped: "" },
  };
  return { ...message, attachments: [...(message.attachments ?? []), request] };
}

// Results that the model has yet to read stay, shortened if need be: summed up, they would only be fetched again.
function unreadResults(steps: readonly Message[], room: number): Message[] {
  const start = steps.findLastIndex(({ role }) => role === "assistant");
  const [call, ...results] = steps.slice(Math.max(0, start));
  if (!call || results.length === 0 || tokensOf([call]) > Math.max(room / 2, SHORTEST_RESULT)) return [];
  if (tokensOf([call, ...results]) <= room) return [call, ...results];
  const share = Math.max(SHORTEST_RESULT, (room - tokensOf([call])) / results.length);
  const shorten = (result: Message): Message => {
    const part = share / textTokens(result.content);
    if (part >= 1 || result.role !== "tool") return result;
    return {
      ...result,
      content: clipMiddle(result.content, result.content.length * part),
      retained: undefined,
    };
  };
  return [call, ...results.map(shorten)];
}

function tokensOf(messages: readonly Message[]): number {
  return estimateTokens({ system: "", tools: [], messages });
}

function latestSteps(messages: readonly Message[], room: number): Message[] {
  let start = messages.length;
  let used = 0;
  for (const [index, message] of [...messages.entries()].reverse()) {
    used += tokensOf([message]);
    if (used > room) break;
    if (message.role === "assistant" && index > 0) start = index;
  }
  return messages.slice(start);
}
