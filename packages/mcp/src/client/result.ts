import { isDeepStrictEqual } from "node:util";
import type { ToolResult } from "@metier/core";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { isObject, parseJson } from "./json.ts";

/** A server's result as text for a model. What is not text is named, and left out. */
export function resultOf({ content, structuredContent, isError }: CallToolResult): ToolResult {
  const texts = content.map(textOf);
  if (structuredContent !== undefined && !texts.some((text) => repeats(text, structuredContent)))
    texts.push(JSON.stringify(structuredContent));
  return { content: texts.join("\n") || "(no output)", external: true, ...(isError && { isError }) };
}

/** Whether `text` holds all of `value`. Servers also wrap a plain result in one key, such as `{"result": "done"}`. */
function repeats(text: string, value: unknown): boolean {
  const [only, ...others] = isObject(value) ? Object.values(value) : [];
  const forms = only !== undefined && others.length === 0 ? [value, only] : [value];
  const parsed = parseJson(text);
  return forms.some((form) => form === text || isDeepStrictEqual(form, parsed));
}

function textOf(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "image":
    case "audio":
      return leftOut(block.mimeType, block.data);
    case "resource_link":
      return `[${block.name}](${block.uri})`;
    case "resource": {
      const { resource } = block;
      const body = "text" in resource ? resource.text : leftOut(resource.mimeType, resource.blob);
      return `${resource.uri}:\n${body}`;
    }
  }
}

function leftOut(mimeType: string | undefined, base64: string): string {
  return `[${mimeType ?? "data"} of ${Buffer.byteLength(base64, "base64")} bytes left out: only text is shown]`;
}
