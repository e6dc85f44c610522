import type { Compaction } from "../compaction/compact.ts";
import type { Preview, ToolResult } from "../model/message.ts";
import type { ModelEvent, Usage } from "../model/model.ts";

/** How a turn ended. `answer` is the text of the last reply, whole or not. */
export type TurnEnd = { type: "end"; answer: string } & (
  | { reason: "done" | "aborted" }
  | { reason: "error"; error: { code: string; message: string } }
);

/** What a turn streams, as plain JSON. `retry` voids the text since the last `reply`; `end` comes last, always. */
export type AgentEvent =
  | Exclude<ModelEvent, { type: "reply" }>
  | { type: "reply"; text: string; usage?: Usage; contextTokens: number }
  | { type: "tool-start"; id: string; name: string; preview: Preview }
  | { type: "tool-end"; id: string; name: string; result: ToolResult; denied: boolean }
  | ({ type: "compaction" } & Compaction)
  | TurnEnd;
