import { clipMiddle, previewOf, type Tool, toolError } from "@metier/core";
import { ProtocolError, type Tool as ServerTool } from "@modelcontextprotocol/client";
import type { Connection } from "./connection.ts";
import { reasonOf } from "./failure.ts";
import { isObject } from "./json.ts";
import { parametersOf } from "./parameters.ts";
import { resultOf } from "./result.ts";

const LONGEST_DESCRIPTION = 4_000;

/** A server that has started. */
export interface Server {
  name: string;
  connection: Connection;
  safeTools: readonly string[];
  warn(message: string): void;
}

/** One of a server's tools, under `name`. Only the user can make it `SAFE`: the server's own hints count for nothing. */
export function toolOf(server: Server, listed: ServerTool, name: string): Tool {
  const isSafe = server.safeTools.some((safe) => safe === listed.name || safe === name);
  return {
    name,
    description: clipMiddle(listed.description ?? listed.title ?? listed.name, LONGEST_DESCRIPTION),
    parameters: parametersOf(listed.inputSchema),
    async plan(input, { signal }) {
      if (!isObject(input)) return toolError(`The arguments of ${name} must be a JSON object.`);
      return {
        riskLevel: isSafe ? "SAFE" : "DESTRUCTIVE",
        preview: previewOf(name, input),
        async run() {
          try {
            return await resultOf(await server.connection.callTool(listed, input, signal));
          } catch (error) {
            signal.throwIfAborted();
            const message = `The MCP server ${server.name} failed on ${listed.name}: ${reasonOf(error)}.`;
            // An error that the server itself sent is about the call, and is the model's to mend.
            if (!(error instanceof ProtocolError)) server.warn(message);
            return { ...toolError(message), external: true };
          }
        },
      };
    },
  };
}
