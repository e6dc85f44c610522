import type { AgentEvent, Compaction, Message, Model } from "@metier/core";
import type { SkillEvent } from "../disclosure/load.ts";
import type { Overview } from "./overview.ts";
import type { ApprovalOptions } from "./policy.ts";

/** What a turn streams, as plain JSON. `end` comes last, always. */
export type SessionEvent = AgentEvent | SkillEvent;

/** How one session differs from its runtime. */
export interface SessionOptions extends ApprovalOptions {
  model?: Model | string;
}

/** What a host may add to one turn. */
export interface TurnOptions {
  signal?: AbortSignal;
  /** Hears how far the search index has come, while a large library is indexed for the first time. */
  onProgress?(progress: { done: number; total: number }): void;
}

/** One conversation with the agent. It is saved as it goes, and takes one turn at a time. */
export interface Session {
  readonly id: string;
  readonly model: Model;
  /** Everything that was said, compacted or not. */
  readonly transcript: readonly Message[];
  /** Whether rules and the classifier may approve calls. */
  auto: boolean;
  /** Moves to another model from the next turn on. */
  useModel(name: string): void;
  /** Runs one turn. `/skill <id> [task]` and `/<id> [task]` load that skill first. A failure is the `end` event. */
  send(text: string, options?: TurnOptions): AsyncGenerator<SessionEvent, void>;
  /** Sums up the context now. Resolves to nothing if there is too little of it. */
  compact(options?: { signal?: AbortSignal }): Promise<Compaction | undefined>;
  /** What the latest request was built from. */
  overview(): Promise<Overview>;
  /** Stops any turn, and frees the shell. The session can be resumed. */
  close(): Promise<void>;
}
