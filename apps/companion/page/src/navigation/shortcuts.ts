import { useEffect } from "react";
import { navigate } from "wouter/use-browser-location";
import { SCREENS } from "./screens.ts";

const TYPING = "input:not([type=radio], [type=checkbox]), textarea, select";

export const SHORTCUTS = [
  ["1 to 5", "Go to a screen"],
  ["N", "Start a chat"],
  ["/", "Go to the search or the message field"],
  ["↑ ↓", "Move through a list"],
  ["Shift+Tab", "Go from the message field to an approval"],
  ["Esc", "Leave a field, or close a dialog"],
] as const;

export function useShortcuts(): void {
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}

/** Goes to the screen's search or message field. */
export function focusMainField(): void {
  document.querySelector<HTMLElement>("[aria-keyshortcuts='/']")?.focus();
}

function onKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.defaultPrevented || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  if (target instanceof HTMLElement && target.matches(TYPING)) {
    if (key === "Escape") target.blur();
    return;
  }
  const path = key === "n" ? "/chat/new" : SCREENS[Number(key) - 1]?.path;
  if (path) navigate(path);
  else if (key === "/") focusMainField();
  else return;
  event.preventDefault();
}
