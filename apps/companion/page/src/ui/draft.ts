import { useState } from "react";

/** State for typed text that survives navigation and a reload. Give the calling component `key` as its React key. */
export function useDraft(key: string): [string | undefined, (text: string | undefined) => void] {
  const [draft, setDraft] = useState(() => sessionStorage.getItem(key) ?? undefined);
  const keep = (text: string | undefined): void => {
    setDraft(text);
    if (text === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, text);
  };
  return [draft, keep];
}
