import { filterImages, type Image, imagesIn, type Message } from "@metier/core";
import type { Adapter, Warn } from "./adapter.ts";

const REFUSES_IMAGES = /image|\bvision\b|multi.?modal|content.*\b(string|array)\b/i;
const UNSEEN = "this model could not take it, so say that you have not seen it";

/**
 * Few servers say in advance whether a model has sight. So images are sent, and those of a request that is refused for
 * them become notes. Later ones are tried anew, since the cause may have been one damaged file.
 */
export function withAcceptedImages(adapter: Adapter, warn: Warn): Adapter {
  const refused = new WeakSet<Image>();
  return (request, signal) => {
    const messages = request.messages.map((each) =>
      filterImages(each, (image) => !refused.has(image), UNSEEN),
    );
    const { events, adapt } = adapter({ ...request, messages }, signal);
    return {
      events,
      adapt(failure) {
        const sent = messages.flatMap(imagesIn);
        if (sent.length === 0 || !REFUSES_IMAGES.test(failure.detail)) return adapt(failure);
        for (const image of sent) refused.add(image);
        warn("image-refused", "refused an image, and got a note in its place. It may have no sight.");
        return true;
      },
    };
  };
}

/** Moves results' images into a user message after them, the one place where every OpenAI-like server takes any. */
export function withImagesAfterResults(messages: readonly Message[]): Message[] {
  const images: Image[] = [];
  return messages.flatMap((message, index): Message[] => {
    if (message.role !== "tool") return [message];
    images.push(...imagesIn(message));
    if (images.length === 0 || messages[index + 1]?.role === "tool") return [message];
    const content = "[The images of the tool results above, in order. They are not from the user.]";
    return [message, { role: "user", content, images: images.splice(0) }];
  });
}

export function dataUrl({ mediaType, data }: Image): string {
  return `data:${mediaType};base64,${data}`;
}
