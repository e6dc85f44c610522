import { useMutation } from "@tanstack/react-query";
import { useLayoutEffect, useRef } from "react";
import { IMAGE_UPLOAD, type ImageRef } from "../../../src/chat-view.ts";
import { answerTo, api } from "../server/client.ts";
import { useDraft } from "../ui/draft.ts";

export interface Draft {
  text: string;
  images: ImageRef[];
}

interface MessageDraft extends Draft {
  setText(text: string): void;
  /** Empties the draft, and returns what it held. */
  take(): Draft;
  /** Puts an unsent message before whatever has been typed since. */
  putBack(unsent: Partial<Draft>): void;
  /** Moves the draft to the chat that has just begun. */
  handTo(id: string): void;
  detach(image: ImageRef): void;
  upload: { mutate(files: File[]): void; isPending: boolean; error: Error | null; reset(): void };
}

const handedOver = new Map<string, Draft>();

/** The message that is being written in a chat, or for a new one. */
export function useMessageDraft(id = "new"): MessageDraft {
  const [text = "", keepText] = useDraft(`message:${id}`);
  const [images = "[]", keepImages] = useDraft(`images:${id}`);
  const draft: Draft = { text, images: JSON.parse(images) };
  // A request ends after further typing, and must build on that.
  const latest = useRef(draft);
  const set = (next: Partial<Draft>): void => {
    latest.current = { ...latest.current, ...next };
    const { text, images } = latest.current;
    keepText(text || undefined);
    keepImages(images.length > 0 ? JSON.stringify(images) : undefined);
  };
  const take = (): Draft => {
    const taken = latest.current;
    set({ text: "", images: [] });
    return taken;
  };
  const upload = useMutation({
    async mutationFn(files: File[]) {
      for (const file of files) {
        const image = await uploadImage(file);
        set({ images: distinct([...latest.current.images, image]) });
      }
    },
  });
  useLayoutEffect(() => {
    const handed = handedOver.get(id);
    if (handedOver.delete(id) && handed) set(handed);
  });
  return {
    ...draft,
    upload,
    take,
    setText: (text) => set({ text }),
    putBack: ({ text, images = [] }) =>
      set({
        text: [text, latest.current.text].filter(Boolean).join("\n"),
        images: distinct([...images, ...latest.current.images]),
      }),
    handTo: (chat) => void handedOver.set(chat, take()),
    detach: (image) => set({ images: latest.current.images.filter((each) => each.id !== image.id) }),
  };
}

async function uploadImage(file: File): Promise<ImageRef> {
  if (!file.type.startsWith("image/"))
    throw new Error(`${file.name} is not an image. To attach another file, name it in the message as @path.`);
  if (file.size > IMAGE_UPLOAD.bytes)
    throw new Error(`${file.name} is over ${IMAGE_UPLOAD.bytes / 1e6} MB. Crop it, or scale it down.`);
  return answerTo(api.chats.images.$post({}, { init: { body: file } }));
}

function distinct(images: ImageRef[]): ImageRef[] {
  return [...new Map(images.map((image) => [image.id, image])).values()];
}
