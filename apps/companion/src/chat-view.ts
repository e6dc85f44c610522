// The page runs this file too, so it imports only types.
import type { ApprovalRequest, Preview } from "@metier/sdk";

/** One thing that a chat shows. */
export type Entry =
  | { kind: "user"; text: string }
  | { kind: "answer"; text: string }
  | { kind: "reasoning"; text: string }
  | { kind: "skill"; id: string; trial?: boolean }
  | { kind: "notice"; tone: "info" | "error"; text: string }
  | CallEntry;

export interface CallEntry {
  kind: "call";
  id: string;
  name: string;
  preview: Preview;
  state: "open" | "done" | "failed" | "denied";
  output?: string;
}

export interface Approval extends ApprovalRequest {
  id: string;
}

export interface ChatView {
  entries: Entry[];
  running: boolean;
  approvals: Approval[];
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
