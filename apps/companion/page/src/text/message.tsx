import type { ReactNode } from "react";
import { useSettings } from "../server/reads.ts";
import { Sentence } from "./sentence.tsx";
import { withShortPaths } from "./short-paths.ts";
import { escapeInvisible } from "./words.ts";

/** An error or a diagnostic, in the sdk's words. */
export function Message({ text }: { text: string }): ReactNode {
  const { data: places } = useSettings();
  return <Sentence text={escapeInvisible(places ? withShortPaths(text, places) : text)} />;
}
