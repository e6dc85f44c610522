import type { ReactNode } from "react";
import { inTheApp } from "../../../src/remedies.ts";
import { useSettings } from "../server/reads.ts";
import { Sentence } from "./sentence.tsx";
import { withShortPaths } from "./short-paths.ts";
import { escapeInvisible } from "./words.ts";

/** An error or a diagnostic, in the sdk's words but for its remedy. */
export function Message({ text, code }: { text: string; code?: string }): ReactNode {
  const { data: places } = useSettings();
  const reworded = inTheApp(text, code);
  return <Sentence text={escapeInvisible(places ? withShortPaths(reworded, places) : reworded)} />;
}
