import { createHash } from "node:crypto";
import { type Image, imageFrom, type Message, MetierError } from "@metier/sdk";
import type { ImageRef } from "../chat-view.ts";

const MOST_UPLOADS = 20;
const ids = new WeakMap<Image, string>();

/** An image without its bytes, which the page asks for by themselves. */
export function refOf(image: Image): ImageRef {
  const id = ids.get(image) ?? createHash("sha256").update(image.data).digest("hex");
  ids.set(image, id);
  return { id, width: image.width, height: image.height };
}

/** Every image of a transcript, its sub-agents' too. */
export function imagesOf(transcript: readonly Message[]): Image[] {
  return transcript.flatMap((message) =>
    message.role === "assistant"
      ? message.toolCalls.flatMap(({ subagent = [] }) => imagesOf(subagent))
      : (message.images ?? []),
  );
}

/** The latest images that were attached in the page. They wait in memory for their message. */
export class Uploads {
  #images: Image[] = [];

  async add(bytes: Uint8Array): Promise<ImageRef> {
    const image = await imageFrom(bytes);
    if (!image) throw new MetierError("not-an-image", "That is not a PNG, JPEG, GIF or WebP image.");
    this.#images = [...this.#images, image].slice(-MOST_UPLOADS);
    return refOf(image);
  }

  find(id: string): Image | undefined {
    return this.#images.find((image) => refOf(image).id === id);
  }

  require(id: string): Image {
    const image = this.find(id);
    if (!image)
      throw new MetierError("stale-image", "An image is no longer held. Remove it, and attach it again.");
    return image;
  }
}
