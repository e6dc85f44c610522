import { createHash } from "node:crypto";
import { clipMiddle } from "../clip.ts";
import { filterImages, imagesIn, imageTokens } from "../model/image.ts";
import {
  type Attachment,
  type Image,
  type Message,
  type Retained,
  retainedIn,
  type UserMessage,
} from "../model/message.ts";
import { estimateTokens, textTokens } from "../model/tokens.ts";
import { attachedTo, shortFormOf } from "./attached.ts";
import { earlierRequestNote } from "./summary.prompt.ts";

const REQUEST_KEY = "request:";
const DROPPED_KEY = "dropped:";
const SHORTEST_RESULT = 100;
const NO_ROOM = "the context has no room for it";

interface Kept {
  /** The user's latest message, which always stays, with its images and attachments if they fit. */
  task: UserMessage;
  attachments: Attachment[];
  /** What the model is told of retained texts that did not fit, now or at an earlier compaction. */
  dropped: Attachment[];
  /** The latest whole steps. */
  tail: Message[];
}

/** Chooses what outlives a compaction word for word, in about `room` tokens. */
export function chooseKept(messages: readonly Message[], room: number): Kept {
  const taskIndex = messages.findLastIndex(({ role }) => role === "user");
  const task = taskOf(messages[taskIndex], room / 2);
  const latest = retainedIn(messages.map((message, i) => (i < taskIndex ? retainRequest(message) : message)));
  const texts = [...latest.values()].filter(({ retained }) => !retained.key.startsWith(DROPPED_KEY));
  const stillDropped = [...latest]
    .filter(([key]) => key.startsWith(DROPPED_KEY) && !latest.has(key.slice(DROPPED_KEY.length)))
    .map(([, notice]) => notice);
  const requests = texts.filter(({ retained }) => retained.key.startsWith(REQUEST_KEY));
  const others = texts.filter((text) => !requests.includes(text));

  const steps = messages.slice(taskIndex + 1);
  const unread = unreadResults(steps, room - tokensOf([task]));
  // A host may open a turn with a call, so one step does not show that the model has read what the user sent.
  const isNew = steps.length === unread.length;
  const start = isNew
    ? messages.findLastIndex(({ role }, i) => i < taskIndex && role !== "user") + 1
    : taskIndex;
  const sent = messages.slice(start, taskIndex + 1);
  const attached = attachedTo(sent);
  const long = attached.filter((each) => shortFormOf(each) !== each);

  const inUnread = retainedIn(unread);
  let left =
    room - tokensOf([task, { role: "user", content: "", attachments: attached.map(shortFormOf) }, ...unread]);
  const fitting = new Set<Attachment>();
  const take = (candidates: Attachment[], reserve = 0) => {
    for (const candidate of candidates) {
      const isKept = fitting.has(candidate) || (candidate.retained && inUnread.has(candidate.retained.key));
      if (isKept || textTokens(candidate.text) > left - reserve) continue;
      left -= textTokens(candidate.text);
      fitting.add(candidate);
    }
  };
  if (isNew) {
    const inTask = retainedIn(sent.slice(-1));
    take([...long, ...others.filter(({ retained }) => inTask.has(retained.key))].reverse());
  }
  take([...requests.slice(0, 1), ...others.toReversed()]);
  take([...long, ...requests.slice(1).reverse()], left / 2);

  const tail = [...latestSteps(steps.slice(0, steps.length - unread.length), left / 2), ...unread];
  const inTail = retainedIn(tail);
  const before = texts.filter(({ retained }) => !inTail.has(retained.key));
  const dropped = before.filter((text) => !fitting.has(text) && text.retained.ifDropped);
  const notes = attached.map((each) => (fitting.has(each) ? each : shortFormOf(each)));
  return {
    task: { ...task, attachments: [...notes, ...(task.attachments ?? [])] },
    attachments: before.filter((text) => fitting.has(text)),
    dropped: [...stillDropped, ...dropped.map((text) => droppedNotice(text.retained))],
    tail,
  };
}

function taskOf(message: Message | undefined, roomForImages: number): UserMessage {
  const task: UserMessage = { role: "user", content: message?.content ?? "" };
  const images = message ? [...imagesIn(message)] : [];
  return images.length > 0 ? withImagesThatFit({ ...task, images }, roomForImages) : task;
}

function withImagesThatFit<Kind extends Message>(message: Kind, room: number): Kind {
  let left = room;
  const fits = (image: Image): boolean => {
    left -= imageTokens(image);
    return left >= 0;
  };
  return filterImages(message, fits, NO_ROOM);
}

// Retained in its turn, or the next compaction would sum it up with the rest.
function droppedNotice({ key, digest, ifDropped }: Retained): Attachment {
  return { text: ifDropped, retained: { key: DROPPED_KEY + key, digest, ifDropped: "" } };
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
  return [call, ...results.map((result) => shorten(withImagesThatFit(result, share)))];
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
