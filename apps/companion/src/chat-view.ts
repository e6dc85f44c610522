// The page runs this file too, so it imports only types.
import type { ApprovalRequest, Preview, Question } from "@metier/sdk";

/** Where the page sends an image, and the most bytes that one may have. */
export const IMAGE_UPLOAD = { path: "/api/chats/images", bytes: 3_750_000 };

/** One thing that a chat shows. */
export type Entry =
  | UserEntry
  | { kind: "answer"; text: string }
  | { kind: "reasoning"; text: string }
  | { kind: "skill"; id: string; trial?: boolean }
  | { kind: "notice"; tone: "info" | "error"; text: string }
  /** What a command such as `/diff` came to. */
  | { kind: "report"; preview: Preview }
  | CallEntry;

export interface ImageRef {
  id: string;
  width: number;
  height: number;
}

export interface UserEntry {
  kind: "user";
  text: string;
  images?: ImageRef[];
  /** It was sent in plan mode. */
  planning?: boolean;
  /** It failed before it was saved, so the model never got it. */
  unsent?: boolean;
}

export interface CallEntry {
  kind: "call";
  id: string;
  name: string;
  preview: Preview;
  state: "open" | "done" | "failed" | "denied";
  output?: string;
  images?: ImageRef[];
  /** The calls and skills of the sub-agent that it runs. */
  subagent?: Entry[];
}

export interface Approval extends ApprovalRequest {
  id: string;
}

export interface OpenQuestion extends Question {
  id: string;
}

export interface ChatView {
  entries: Entry[];
  running: boolean;
  approvals: Approval[];
  questions?: OpenQuestion[];
  /** What was typed during the turn, and has yet to reach the model. */
  queued?: string[];
  planning?: boolean;
  /** The tokens used since the chat was opened. `cached` is the part of `input` that came from the prompt cache. */
  tokens?: { input: number; cached: number; output: number };
}

/** New values for some of a view, an entry set in its place, or more text for the last entry. */
export type ChatChange = { set: Partial<ChatView> } | { at: number; entry: Entry } | { more: string };

/** Applies a change to a view. The server and the page both use it, so their views agree. */
export function applyChange<View extends ChatView>(view: View, change: ChatChange): View {
  if ("set" in change) return { ...view, ...change.set };
  if ("entry" in change) return { ...view, entries: view.entries.toSpliced(change.at, 1, change.entry) };
  const last = view.entries.at(-1);
  if (!last || !("text" in last)) return view;
  return { ...view, entries: view.entries.with(-1, { ...last, text: last.text + change.more }) };
}
