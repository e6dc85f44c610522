import { X } from "lucide-react";
import { type ReactNode, useLayoutEffect } from "react";
import { useLocation } from "wouter";
import { createStore, useStore } from "../store.ts";
import { Button, LinkButton } from "./button.tsx";
import styles from "./toasts.module.css";

const SHOWN_MS = 6_000;
const MOST = 3;

interface Toast {
  id: string;
  text: string;
  title?: string;
  path?: string;
}

const toasts = createStore<Toast[]>([]);

export function toast(text: string, about?: Pick<Toast, "title" | "path">): void {
  const id = crypto.randomUUID();
  toasts.set([...toasts.get(), { id, text, ...about }].slice(-MOST));
  setTimeout(() => dismiss(id), SHOWN_MS);
}

/** For a request whose button has no room to say why it failed. */
export function toastError({ message }: Error): void {
  toast(message);
}

function dismiss(id: string): void {
  toasts.set(toasts.get().filter((each) => each.id !== id));
}

export function Toasts(): ReactNode {
  const [location] = useLocation();
  const shown = useStore(toasts);
  // A toast that links to the current screen is not needed.
  useLayoutEffect(() => {
    for (const { id, path } of shown)
      if (path === location || path === location + window.location.search) dismiss(id);
  }, [shown, location]);
  return (
    <div className={styles.toasts} role="status">
      {shown.map(({ id, title, text, path }) => (
        <div key={id} className={styles.toast}>
          <div className="grow">
            {title && (
              <p className="clip">
                <strong>{title}</strong>
              </p>
            )}
            <p className={title && "clip muted"}>{text}</p>
          </div>
          {path && <LinkButton href={path}>Open</LinkButton>}
          <Button kind="quiet" icon={X} label="Dismiss" onClick={() => dismiss(id)} />
        </div>
      ))}
    </div>
  );
}
