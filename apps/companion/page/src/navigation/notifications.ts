import { useEffect } from "react";
import { navigate } from "wouter/use-browser-location";
import { onFeed } from "../server/feed.ts";
import { createStore } from "../store.ts";
import { toast } from "../ui/toasts.tsx";

export const permission = createStore(Notification.permission);

/** Asks for permission to notify. Browsers allow that only after a click or a key, and only until it is answered. */
export async function askToNotify(): Promise<void> {
  permission.set(await Notification.requestPermission());
}

/**
 * Notifies of an approval or a finished turn: on the desktop if the person is away, else as a toast on other screens.
 */
export function useNotifications(): void {
  useEffect(
    () =>
      onFeed((event) => {
        if (event.type !== "attention") return;
        const { title, text, path } = event;
        if (!document.hasFocus() && Notification.permission === "granted") {
          new Notification(title, { body: text }).onclick = () => {
            window.focus();
            navigate(path);
          };
        } else toast(text, { title, path });
      }),
    [],
  );
}
