import type { Api } from "../options.ts";

/** A base URL as people paste it, taken apart. */
export interface Address {
  /** Where the API's routes begin, with no closing slash. */
  root: string;
  /** Where llama.cpp and Ollama have their own routes. */
  host: string;
  /** Empty, or what followed the question mark. */
  query: string;
}

export function parseAddress(baseUrl: string, api: Api): Address {
  const [, path = "", query = ""] = /^([^?#]*)\??([^#]*)/.exec(baseUrl.trim()) ?? [];
  const root = path.replace(/(\/chat\/completions|\/responses|\/messages)?\/*$/, "");
  const host = root.replace(/\/v1$/, "");
  return { root: api === "anthropic" ? `${host}/v1` : root, host, query };
}

/** Whether an address is on this machine. */
export function isLoopback(address: string): boolean {
  return /^(?:(?:.+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(hostnameOf(address));
}

/** Whether an address is on this machine or a private network. */
export function isLocal(address: string): boolean {
  const lan = /^(?:(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.[\d.]+|[\w-]+|.+\.(?:local|lan|internal))$/;
  return isLoopback(address) || lan.test(hostnameOf(address));
}

export function hostnameOf(address: string): string {
  return URL.canParse(address) ? new URL(address).hostname : "";
}
