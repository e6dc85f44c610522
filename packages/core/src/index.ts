export { untilAborted } from "./abort.ts";
export { modelClassifier } from "./approval/classifier.ts";
export { parseGrants } from "./approval/grants.ts";
export {
  type ApprovalAnswer,
  ApprovalPolicy,
  type ApprovalRequest,
  type ApprovalRules,
  type Approver,
} from "./approval/policy.ts";
export { clipMiddle } from "./clip.ts";
export { type Compaction, compact } from "./compaction/compact.ts";
export { describeError, MetierError, messageOf } from "./error.ts";
export { runAgent } from "./loop/agent.ts";
export type { AgentEvent, TurnEnd } from "./loop/events.ts";
export { filterImages, imageFrom, imagesIn } from "./model/image.ts";
export {
  type AssistantMessage,
  type Attachment,
  type Display,
  type Image,
  type Incident,
  type Message,
  messageText,
  type Preview,
  type Retained,
  retainedIn,
  type ToolCall,
  type ToolMessage,
  type ToolResult,
  type UserMessage,
} from "./model/message.ts";
export {
  complete,
  type Model,
  ModelError,
  type ModelEvent,
  type ModelReply,
  type ModelRequest,
  type ModelWarning,
  type Usage,
} from "./model/model.ts";
export { withoutReasoning } from "./model/reasoning.ts";
export { estimateTokens } from "./model/tokens.ts";
export { Conversation } from "./session/conversation.ts";
export type { SessionEntry, SessionStore, SessionSummary } from "./session/entry.ts";
export { fileSessionStore } from "./session/file-store.ts";
export { memorySessionStore } from "./session/memory-store.ts";
export { callsMadeIn } from "./session/unfinished.ts";
export {
  defineTool,
  previewOf,
  type RiskLevel,
  type RuleVerdict,
  type Tool,
  type ToolContext,
  type ToolPlan,
  toolError,
} from "./tool/tool.ts";
