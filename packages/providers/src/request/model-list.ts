import { type Fields, fieldsOf, listOf } from "../json.ts";
import type { Api } from "../options.ts";
import { type CallOptions, fetchJson, type Transport } from "./transport.ts";

/** The entries of a server's `/models`. */
export async function fetchModelList(
  transport: Transport,
  api: Api,
  options: CallOptions,
): Promise<Fields[]> {
  // Anthropic gives twenty unless it is asked for more.
  const url = `${transport.root}/models${api === "anthropic" ? "?limit=1000" : ""}`;
  const listed = await fetchJson(transport, url, options);
  return listOf(fieldsOf(listed).data ?? listed);
}
