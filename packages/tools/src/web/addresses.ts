import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import { MetierError } from "@metier/core";
import ipaddr from "ipaddr.js";
import type { WebFetchOptions } from "./types.ts";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

/** The address that a URL spells out, if it has no name. `localhost` counts as one. */
export function addressIn({ hostname }: URL): string | undefined {
  const bare = hostname.replace(/^\[|\]$/g, "");
  return bare === "localhost" ? "127.0.0.1" : isIP(bare) ? bare : undefined;
}

/** Whether an address is on the internet, and not loopback, private, link-local or reserved. */
export function isPublic(address: string): boolean {
  const parsed = ipaddr.process(address);
  if (parsed.kind() === "ipv4") return parsed.range() === "unicast";
  // A network without IPv4 gives each such address inside an IPv6 one.
  if (parsed.range() === "rfc6052") return isPublic(parsed.toByteArray().slice(-4).join("."));
  return parsed.range() === "unicast" && parsed.match(GLOBAL_IPV6);
}

export function isLoopback(address: string): boolean {
  return ipaddr.process(address).range() === "loopback";
}

/** The addresses to connect to; none if the name is unknown here. Throws if a name has any that is not public. */
export async function addressesOf(
  url: URL,
  resolve: WebFetchOptions["resolve"] = fromSystem,
): Promise<string[]> {
  if (url.hostname === "localhost") return ["127.0.0.1", "::1"];
  const given = addressIn(url);
  if (given) return [given];
  const addresses = await resolve(url.hostname).catch(() => []);
  const closed = addresses.find((address) => !isPublic(address));
  if (closed === undefined) return addresses;
  throw new MetierError(
    "private-address",
    `${url.hostname} leads to ${closed}, which is not a public address, so it was not fetched. The user can approve a URL that has the address itself.`,
  );
}

async function fromSystem(hostname: string): Promise<string[]> {
  return (await lookup(hostname, { all: true })).map(({ address }) => address);
}
