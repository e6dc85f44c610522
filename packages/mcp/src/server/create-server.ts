import {
  CLIENT_INFO_META_KEY,
  isSpecType,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { SkillsExtension } from "@modelcontextprotocol/server/ext/skills";
import { callTool, describeTool, readResource } from "./answers.ts";
import type { McpResources, McpService, McpSkills } from "./service.ts";

/** Wraps the work of every request, so that the caller can wait for those under way. */
type Answer = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** A server that asks `service` afresh for each request, and so registers no fixed tool or resource. */
export function createServer(service: McpService, answer: Answer): McpServer {
  const { name, version, instructions, resources, skills, revision } = service;
  const extensions = skills && resources ? [skillsExtension(skills, resources, answer)] : [];
  const mcp = new McpServer({ name, version }, { instructions, extensions });
  const { server } = mcp;
  const lists = { listChanged: revision !== undefined };
  server.registerCapabilities({ tools: lists, ...(resources && { resources: lists }) });

  const tools = ({ mcpReq }: ServerContext): ReturnType<McpService["tools"]> => {
    // The 2026 revision names the client in each request, and the older ones once, in `initialize`.
    const named: unknown = Object(mcpReq.envelope)[CLIENT_INFO_META_KEY];
    return service.tools((isSpecType.Implementation(named) ? named : server.getClientVersion())?.name);
  };
  server.setRequestHandler("tools/list", (_, context) =>
    answer(async () => ({ tools: (await tools(context)).map(describeTool) })),
  );
  server.setRequestHandler("tools/call", ({ params }, context) =>
    answer(async () => callTool(await tools(context), params, context.mcpReq.signal)),
  );
  if (!resources) return mcp;

  // These replace the extension's own handlers, which cannot list in pages, and serve only skill:// addresses.
  server.setRequestHandler("resources/list", ({ params }) => answer(() => resources.list(params?.cursor)));
  server.setRequestHandler("resources/read", ({ params }) =>
    answer(() => readResource(resources, params.uri)),
  );
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [resources.template] }));
  return mcp;
}

function skillsExtension(skills: McpSkills, resources: McpResources, answer: Answer): SkillsExtension {
  return new SkillsExtension({
    source: {
      list: ({ cursor }) => answer(() => skills.list(cursor)),
      get: (uri) => answer(() => skills.get(uri)),
      read: (uri) => answer(() => resources.read(uri)),
    },
  });
}
