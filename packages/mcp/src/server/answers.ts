import { isUtf8 } from "node:buffer";
import { messageOf, type Tool, type ToolResult, toolError } from "@metier/core";
import {
  type CallToolRequest,
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
  type Tool as ServerTool,
} from "@modelcontextprotocol/server";
import type { McpResources } from "./service.ts";

/** A tool as a client lists it. The hints hold because only `SAFE` calls run. */
export function describeTool({ name, description, parameters }: Tool): ServerTool {
  return {
    name,
    description,
    inputSchema: { ...parameters, type: "object" },
    annotations: { readOnlyHint: true, destructiveHint: false },
    // Claude Code otherwise shows its model only the tool's name, until the model thinks to search for it.
    _meta: { "anthropic/alwaysLoad": true },
  };
}

/** Runs one call with no conversation behind it. Its failure is a result, which the client's model can read. */
export async function callTool(
  tools: readonly Tool[],
  { name, arguments: input = {} }: CallToolRequest["params"],
  signal: AbortSignal,
): Promise<CallToolResult> {
  const tool = tools.find((each) => each.name === name);
  if (!tool) {
    const names = tools.map((each) => each.name).join(", ");
    throw new ProtocolError(
      ProtocolErrorCode.InvalidParams,
      `There is no tool "${name}". The tools are: ${names}.`,
    );
  }
  const { content, isError } = await runIfSafe(tool, input, signal).catch((error) =>
    toolError(messageOf(error)),
  );
  return { content: [{ type: "text", text: content }], isError };
}

async function runIfSafe(tool: Tool, input: unknown, signal: AbortSignal): Promise<ToolResult> {
  let next = await tool.plan(input, { signal, messages: [] });
  while ("run" in next) {
    signal.throwIfAborted();
    if ((next.riskLevel ?? "SAFE") !== "SAFE" || next.ruleVerdict === "HIGH_RISK" || next.needs?.length)
      return toolError(`This call of ${tool.name} needs approval, and this server is read-only.`);
    next = await next.run();
  }
  return next;
}

/** A resource as text if it is text, else in base64. */
export async function readResource(resources: McpResources, uri: string): Promise<ReadResourceResult> {
  const found = await resources.read(uri);
  if (!found)
    throw new ResourceNotFoundError(uri, `There is no resource ${uri}. List the resources to see them.`);
  const bytes = Buffer.from(found.bytes);
  const body =
    isUtf8(bytes) && !bytes.includes(0) ? { text: bytes.toString() } : { blob: bytes.toString("base64") };
  return { contents: [{ uri, mimeType: found.mimeType, ...body }] };
}
