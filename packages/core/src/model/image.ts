import { MetierError } from "../error.ts";
import type { Image, Message } from "./message.ts";

export const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;

// Anthropic's bounds, the tightest of the three APIs: 5 MB once encoded, and 32 MB a request.
const MAX_BYTES = 3_750_000;
const MAX_SIDE = 8_000;
const MAX_IN_CONTEXT = 20;
const MAX_ENCODED_IN_CONTEXT = 20_000_000;

// Servers scale a large image down, to about this many tokens.
const MAX_TOKENS = 1_600;
const PIXELS_PER_TOKEN = 750;

/** Makes an image for a model. Resolves to nothing if the bytes are no PNG, JPEG, GIF or WebP; throws if it is too large. */
export async function imageFrom(bytes: Uint8Array): Promise<Image | undefined> {
  const { imageDimensionsFromData } = await import("image-dimensions");
  const { type, width = 0, height = 0 } = imageDimensionsFromData(bytes) ?? {};
  const mediaType = IMAGE_TYPES.find((known) => known === `image/${type}`);
  if (!mediaType || !width || !height) return undefined;
  if (bytes.length > MAX_BYTES || Math.max(width, height) > MAX_SIDE)
    throw new MetierError(
      "large-image",
      `The image is ${width}x${height} and ${(bytes.length / 1e6).toFixed(2)} MB. Crop it or scale it down, to at most ${MAX_SIDE} pixels a side and ${MAX_BYTES / 1e6} MB.`,
    );
  return { mediaType, data: Buffer.from(bytes).toString("base64"), width, height };
}

/** The images that a message shows to the model. */
export function imagesIn(message: Message): readonly Image[] {
  return (message.role !== "assistant" && message.images) || [];
}

export function imageTokens({ width, height }: Image): number {
  return Math.min(MAX_TOKENS, Math.ceil((width * height) / PIXELS_PER_TOKEN));
}

/** The message without the images that `keep` turns down, and with a note that gives the `reason`. */
export function filterImages<Kind extends Message>(
  message: Kind,
  keep: (image: Image) => boolean,
  reason: string,
): Kind {
  const images = imagesIn(message).filter(keep);
  const gone = imagesIn(message).length - images.length;
  if (gone === 0 || message.role === "assistant") return message;
  const text = `[${gone === 1 ? "An image is" : `${gone} images are`} left out: ${reason}.]`;
  return message.role === "user"
    ? { ...message, images, attachments: [...(message.attachments ?? []), { text }] }
    : { ...message, images, content: `${message.content}\n${text}` };
}

/** The messages with only as many of their latest images as one request can carry. */
export function withLatestImages(messages: readonly Message[]): Message[] {
  let count = messages.flatMap(imagesIn).length;
  let size = messages.flatMap(imagesIn).reduce((sum, { data }) => sum + data.length, 0);
  const fits = ({ data }: Image): boolean => {
    if (count <= MAX_IN_CONTEXT && size <= MAX_ENCODED_IN_CONTEXT) return true;
    count--;
    size -= data.length;
    return false;
  };
  return messages.map((message) => filterImages(message, fits, "only the latest ones stay in view"));
}
