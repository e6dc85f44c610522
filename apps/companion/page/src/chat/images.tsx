import { X } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";
import type { ImageRef } from "../../../src/chat-view.ts";
import { token } from "../server/token.ts";
import { Button } from "../ui/button.tsx";
import styles from "./images.module.css";

/** The chat whose log has the images. A verification's run has none to serve them from. */
export const ImagesOfChat = createContext<string | undefined>(undefined);

/** The images of a message or a result. A click shows one at full width. */
export function Images({ images = [] }: { images?: ImageRef[] }): ReactNode {
  const chat = use(ImagesOfChat);
  const [enlarged, setEnlarged] = useState<number>();
  return (
    chat &&
    images.length > 0 && (
      <div className={styles.images}>
        {images.map((image, index) => (
          <button
            key={index}
            type="button"
            aria-expanded={index === enlarged}
            onClick={() => setEnlarged(index === enlarged ? undefined : index)}
          >
            <Picture image={image} chat={chat} />
          </button>
        ))}
      </div>
    )
  );
}

/** The images of a message that is being written. */
export function AttachedImages({
  images,
  onRemove,
}: {
  images: ImageRef[];
  onRemove(image: ImageRef): void;
}): ReactNode {
  return (
    images.length > 0 && (
      <ul className={styles.attached} aria-label="Attached images">
        {images.map((image, index) => (
          <li key={image.id}>
            <Picture image={image} />
            <Button icon={X} label={`Remove image ${index + 1}`} onClick={() => onRemove(image)} />
          </li>
        ))}
      </ul>
    )
  );
}

function Picture({ image: { id, width, height }, chat = "" }: { image: ImageRef; chat?: string }): ReactNode {
  // An img cannot set headers, so the token goes in its address.
  const src = `/api/chats/images/${id}?${new URLSearchParams({ chat, token: token() })}`;
  return <img src={src} width={width} height={height} alt={`${width} by ${height} pixels`} loading="lazy" />;
}
