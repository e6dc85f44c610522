export { type AgentOptions, type InstalledAgent, openAgent } from "./agent.ts";
export type { CommandAgent } from "./drivers/command.ts";
export { type LoggingAgent, type LogOptions, readLogs, readSession, type SessionLog } from "./logs/logs.ts";
export type { AgentOutcome, AgentTask } from "./run/run.ts";
