import type { AgentEvent, Compaction, Image, Message, Model } from "@metier/core";
import type { CommandResult } from "@metier/tools";
import type { SkillEvent } from "../disclosure/load.ts";
import type { Asker } from "./ask-tool.ts";
import type { Overview } from "./overview.ts";
import type { ApprovalOptions } from "./policy.ts";

/** What a turn streams, as plain JSON. `end` comes last, always. */
export type SessionEvent = AgentEvent | SkillEvent | SubagentEvent;

/** An event of the sub-agent that the call `id` runs. Its `end` is not the turn's. */
export interface SubagentEvent {
  type: "subagent";
  id: string;
  title: string;
  event: AgentEvent | SkillEvent;
}

/** How one session differs from its runtime. */
export interface SessionOptions extends ApprovalOptions {
  model?: Model | string;
  /** Puts the model's `ask_user` questions to a person. */
  ask?: Asker;
}

/** What a user may attach to a message. */
export interface Attached {
  /** Paths of text files, images or folders, as `mentionedFiles` finds them. Deny rules hold for them. */
  files?: readonly string[];
  /** Made with `imageFrom`. */
  images?: readonly Image[];
}

/** What a host may add to one turn. */
export interface TurnOptions extends Attached {
  signal?: AbortSignal;
  /** Asked before each further request of the turn for what the user has said meanwhile, which the model then reads. */
  steer?(): readonly ({ text: string } & Attached)[];
  /** Hears how far the search index has come, while a large library is indexed for the first time. */
  onProgress?(progress: { done: number; total: number }): void;
}

/** One conversation with the agent. It is saved as it goes, and takes one turn at a time. */
export interface Session {
  readonly id: string;
  readonly model: Model;
  /** Everything that was said, compacted or not. */
  readonly transcript: readonly Message[];
  /** Whether rules and the classifier may approve calls. A change counts from the next call. */
  auto: boolean;
  /** In plan mode the agent may look, but change nothing. A change counts from the next call. */
  planning: boolean;
  /** What was approved in advance for this session, or always in this project. */
  readonly grants: readonly string[];
  /** Withdraws one of the `grants`, from the next call on. */
  revoke(grant: string): Promise<void>;
  /** Moves to another model from the next turn on. */
  useModel(name: string): void;
  /** Throws what `send` would end with, if a message names a skill that the user cannot load. It sends nothing. */
  check(text: string): Promise<void>;
  /** Runs one turn. `/skill <id> [task]` and `/<id> [task]` load that skill first. A failure is the `end` event. */
  send(text: string, options?: TurnOptions): AsyncGenerator<SessionEvent, void>;
  /** Sums up the context now. Resolves to nothing if there is too little of it. */
  compact(options?: { signal?: AbortSignal }): Promise<Compaction | undefined>;
  /** Restores the files that the file tools changed in the last turn that changed any, but for those changed since. */
  undo(): Promise<{ restored: string[]; skipped: { path: string; reason: string }[] }>;
  /** A unified diff of all that the file tools changed in this session. */
  diff(): Promise<string>;
  /** Runs a command that the user typed, unasked and outside the sandbox. The model sees it with the next message. */
  runCommand(command: string, options?: { signal?: AbortSignal }): Promise<CommandResult>;
  /** What the latest request was built from. */
  overview(): Promise<Overview>;
  /** Stops any turn, and frees the shell. The session can be resumed. */
  close(): Promise<void>;
}
