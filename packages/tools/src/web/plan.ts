import { STATUS_CODES } from "node:http";
import { MetierError, type Preview, type ToolPlan, type ToolResult, toolError } from "@metier/core";
import { clipEnd } from "../files/text.ts";
import { addressIn, isPublic } from "./addresses.ts";
import { pageOf, partOf } from "./page.ts";
import { get } from "./request.ts";
import type { Page, WebFetchOptions } from "./types.ts";

const MAX_URL_LENGTH = 4_096;
const MAX_REDIRECTS = 10;
const MAX_RECENT = 4;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const ERROR_CHARACTERS = 2_000;

interface Call extends WebFetchOptions {
  /** The latest pages by the address that was asked for, so that their later parts need no request. */
  recent: Map<string, Page>;
  part: number;
  signal: AbortSignal;
  outputLimit?: number;
}

/** Plans a fetch from one host. A redirect to another gives a further plan. */
export function planFetch(typed: string, call: Call): ToolPlan {
  const url = parseUrl(/^[a-z][a-z\d+.-]*:(?!\d)/i.test(typed.trim()) ? typed : `https://${typed.trim()}`);
  const known = call.part > 1 && call.recent.get(url.href);
  if (!known) return planRequest(url, [], call);
  return {
    host: url.host,
    preview: { summary: `Read page ${call.part} of ${clipEnd(url.href, 100)}` },
    run: async () => partOf(known, call.part, call.outputLimit),
  };
}

/** `trail` has the addresses that redirected to this one. */
function planRequest(url: URL, trail: URL[], call: Call): ToolPlan {
  const address = addressIn(url);
  const isPrivate = address !== undefined && !isPublic(address);
  const from = trail.at(-1);
  const blocks: Preview["blocks"] = [
    { kind: "text", text: from ? `${from.host} redirects to ${url.href}` : url.href },
  ];
  if (isPrivate) blocks.push({ kind: "warning", text: "This address is on your own machine or network." });
  return {
    riskLevel: "DESTRUCTIVE",
    host: url.host,
    exactGrant: isPrivate,
    manualOnly: isPrivate,
    preview: { summary: `Fetch ${clipEnd(url.href, 100)}`, blocks },
    run: () => request(url, trail, call),
  };
}

async function request(url: URL, trail: URL[], call: Call): Promise<ToolResult | ToolPlan> {
  const answer = await get(url, call);
  const { status, location } = answer;
  if (REDIRECTS.has(status) && location) {
    if (trail.length === MAX_REDIRECTS)
      return toolError(`${url.host} redirects over ${MAX_REDIRECTS} times.`);
    const next = parseUrl(location, url);
    return (next.host === url.host ? request : planRequest)(next, [...trail, url], call);
  }
  const page = await pageOf(answer, url.href);
  if (status >= 300) {
    const said =
      "text" in page && page.text.trim()
        ? `\n${partOf({ ...page, text: clipEnd(page.text, ERROR_CHARACTERS) }, 1).content}`
        : "";
    return {
      ...toolError(`${url.href} answers ${status} ${STATUS_CODES[status] ?? ""}.${said}`),
      external: true,
    };
  }
  if (!("text" in page)) return page;
  remember(call.recent, (trail[0] ?? url).href, page);
  return partOf(page, call.part, call.outputLimit);
}

function remember(recent: Map<string, Page>, url: string, page: Page): void {
  recent.delete(url);
  recent.set(url, page);
  for (const old of [...recent.keys()].slice(0, -MAX_RECENT)) recent.delete(old);
}

/** `from` is the address that redirected, whose server's words stay out of an error. */
function parseUrl(text: string, from?: URL): URL {
  const refuse = (why: string) =>
    new MetierError(
      "bad-url",
      `${from ? `${from.host} redirects to an address that` : "The address"} ${why}.`,
    );
  if (text.length > MAX_URL_LENGTH) throw refuse(`is over ${MAX_URL_LENGTH} characters`);
  if (!URL.canParse(text, from?.href)) throw refuse("is not a URL");
  const url = new URL(text, from);
  if (url.protocol !== "https:" && url.protocol !== "http:") throw refuse("is not http or https");
  if (url.username || url.password) throw refuse("has a name or password in it");
  url.hostname = url.hostname.replace(/\.$/, "");
  url.hash = "";
  return url;
}
