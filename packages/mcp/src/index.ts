export { connectMcpServers, type McpTools } from "./client/connect.ts";
export type { McpServerOptions } from "./client/options.ts";
export { serveMcp } from "./server/serve.ts";
export type { McpResource, McpResources, McpService, McpSkill, McpSkills } from "./server/service.ts";
export { describeSkill } from "./server/skill-entry.ts";
