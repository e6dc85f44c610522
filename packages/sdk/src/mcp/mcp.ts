import { createHash } from "node:crypto";
import type { Readable, Writable } from "node:stream";
import type { LibraryView } from "@metier/library";
import { type McpService, serveMcp } from "@metier/mcp";
import type { ServerContext } from "./context.ts";
import { IDENTITY } from "./identity.ts";
import { INSTRUCTIONS } from "./mcp.prompt.ts";
import { skillResources } from "./resources.ts";
import { servedTools } from "./served-tools.ts";
import { skillEntries } from "./skill-entries.ts";

/** The library, for other agents. */
export interface Mcp {
  /** Serves one MCP client, read-only, until `input` ends, `signal` aborts or the runtime closes. */
  serve(streams: { input: Readable; output: Writable; signal?: AbortSignal }): Promise<void>;
}

export function createMcp(context: ServerContext): Mcp {
  const service: McpService = {
    ...IDENTITY,
    instructions: INSTRUCTIONS,
    tools: async (client) => servedTools(context, await context.library.read(), client),
    resources: skillResources(context),
    skills: skillEntries(
      () => context.library.read(),
      (message) => context.warn(message, "mcp-skill"),
    ),
    revision: async () => revisionOf(await context.library.read()),
  };
  return {
    serve: (streams) =>
      context.lifetime.run(streams.signal, (signal) => serveMcp(service, { ...streams, signal })),
  };
}

/** A hash of the offered skills' ids and descriptions. An edit to a body does not change it. */
function revisionOf(library: LibraryView): string {
  const hash = createHash("sha256").update(library.catalog().text);
  for (const { id, description } of library.offered) hash.update(`\0${id}\0${description}`);
  return hash.digest("hex");
}
