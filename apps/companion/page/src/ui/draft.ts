import { useState } from "react";
import { useWorkspace } from "../server/reads.ts";

/**
 * State for typed text that survives navigation and a reload, and belongs to its workspace. Give the calling component
 * `name` as its React key.
 */
export function useDraft(name: string): [string | undefined, (text: string | undefined) => void] {
  const key = JSON.stringify([useWorkspace().data?.folder, name]);
  const [draft, setDraft] = useState(() => sessionStorage.getItem(key) ?? undefined);
  const keep = (text: string | undefined): void => {
    setDraft(text);
    if (text === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, text);
  };
  return [draft, keep];
}
