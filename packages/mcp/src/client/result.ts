import { isDeepStrictEqual } from "node:util";
import { type Image, imageFrom, messageOf, type ToolResult } from "@metier/core";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { isObject, parseJson } from "./json.ts";

type Part = { text: string; image?: Image };

/** A server's result as text and images for a model. Anything else is named, and left out. */
export async function resultOf({ content, structuredContent, isError }: CallToolResult): Promise<ToolResult> {
  const parts = await Promise.all(content.map(partOf));
  const texts = parts.map(({ text }) => text);
  const images = parts.flatMap(({ image }) => image ?? []);
  if (structuredContent !== undefined && !texts.some((text) => repeats(text, structuredContent)))
    texts.push(JSON.stringify(structuredContent));
  return {
    content: texts.join("\n") || "(no output)",
    external: true,
    ...(images.length > 0 && { images }),
    ...(isError && { isError }),
  };
}

/** Whether `text` holds all of `value`. Servers also wrap a plain result in one key, such as `{"result": "done"}`. */
function repeats(text: string, value: unknown): boolean {
  const [only, ...others] = isObject(value) ? Object.values(value) : [];
  const forms = only !== undefined && others.length === 0 ? [value, only] : [value];
  const parsed = parseJson(text);
  return forms.some((form) => form === text || isDeepStrictEqual(form, parsed));
}

async function partOf(block: ContentBlock): Promise<Part> {
  switch (block.type) {
    case "text":
      return { text: block.text };
    case "image":
    case "audio":
      return binaryPart(block.mimeType, block.data);
    case "resource_link":
      return { text: `[${block.name}](${block.uri})` };
    case "resource": {
      const { resource } = block;
      const part =
        "text" in resource ? { text: resource.text } : await binaryPart(resource.mimeType, resource.blob);
      return { ...part, text: `${resource.uri}:\n${part.text}` };
    }
  }
}

// The bytes decide what it is: servers mislabel them, and the model APIs refuse a wrong label.
async function binaryPart(mimeType: string | undefined, base64: string): Promise<Part> {
  const bytes = Buffer.from(base64, "base64");
  const leftOut = (reason: string) => ({
    text: `[${mimeType ?? "data"} of ${bytes.length} bytes left out: ${reason}]`,
  });
  try {
    const image = await imageFrom(bytes);
    if (!image) return leftOut("only text, PNG, JPEG, GIF and WebP are shown");
    return { text: `[Image, ${image.width}x${image.height}]`, image };
  } catch (error) {
    return leftOut(messageOf(error));
  }
}
