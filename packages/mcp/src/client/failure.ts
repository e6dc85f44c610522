import { clipMiddle, messageOf } from "@metier/core";
import {
  isJSONRPCErrorResponse,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
} from "@modelcontextprotocol/client";
import { parseJson } from "./json.ts";

const LONGEST = 700;
const UNKNOWN_HANDSHAKE = new Set<number>([
  ProtocolErrorCode.UnsupportedProtocolVersion,
  ProtocolErrorCode.MethodNotFound,
  ProtocolErrorCode.InvalidRequest,
  ProtocolErrorCode.InvalidParams,
]);

/** Whether `initialize` failed as it would on a server that speaks only the 2026 revision. */
export function mayWantNewerRevision(error: unknown): boolean {
  if (error instanceof SdkHttpError) return error.status === 400 || error.status === 404;
  return error instanceof ProtocolError && UNKNOWN_HANDSHAKE.has(error.code);
}

/** Why a request failed, as a clause about the server. It never has the address, which may hold a key. */
export function reasonOf(error: unknown): string {
  if (error instanceof SdkHttpError) return httpReason(error);
  if (error instanceof SdkError && error.code === SdkErrorCode.ClientHttpUnexpectedContent)
    return 'what answers at its "url" does not speak MCP';
  if (error instanceof TypeError && error.cause instanceof Error)
    return `it could not be reached (${"code" in error.cause ? error.cause.code : error.cause.message})`;
  return asClause(messageOf(error));
}

function httpReason({ status, data }: SdkHttpError): string {
  const body = parseJson(String(data.text));
  // A server that refuses a request unread cannot know its id, and sends null, which the SDK's check would refuse.
  const reply = { ...Object(body), id: 0 };
  const answer = `it answered ${status}${isJSONRPCErrorResponse(reply) ? ` (${asClause(reply.error.message)})` : ""}`;
  if (status === 401 || status === 403)
    return `${answer}; give it a token in "headers", since there is no OAuth sign-in`;
  if (status === 404 || status === 405)
    return `${answer}; its "url" must serve streamable HTTP (often /mcp), not the older /sse`;
  return answer;
}

function asClause(message: string): string {
  return clipMiddle(message, LONGEST).replace(/\s+/g, " ").replace(/\.$/, "");
}
