import { defineTool, type Tool } from "@metier/core";
import * as z from "zod";
import type { Page, WebFetchOptions } from "./types.ts";

/** `web_fetch`: a page as Markdown, in parts. Each host is approved, and one that is not public only by its address. */
export function webFetchTool(options: WebFetchOptions = {}): Tool {
  const recent = new Map<string, Page>();
  return defineTool({
    name: "web_fetch",
    description: "Fetch a web page as Markdown.",
    schema: z.object({ url: z.string(), page: z.int().min(1).optional().describe("Of a long one, from 1") }),
    async plan({ url, page = 1 }, { signal, outputLimit }) {
      const { planFetch } = await import("./plan.ts");
      return planFetch(url, { ...options, recent, part: page, signal, outputLimit });
    },
  });
}
