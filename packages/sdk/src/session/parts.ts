import type { ApprovalPolicy, Attachment, Conversation, Model } from "@metier/core";
import type { SessionContext } from "./context.ts";
import type { SessionEvent } from "./session.ts";
import type { Setups } from "./setups.ts";

/** What a turn, and each sub-agent in it, takes from the session. */
export interface SessionParts {
  context: SessionContext;
  conversation: Conversation;
  policy: ApprovalPolicy;
  model: Model;
  setups: Setups;
  /** What the model is told with the next message, which takes them out. */
  notes: Attachment[];
  /** Resolves once the host has seen the event. */
  emit(event: SessionEvent): Promise<void>;
}
