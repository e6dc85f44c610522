import type { Preview } from "@metier/sdk";
import type { ReactNode } from "react";
import { escapeInvisible } from "../text/words.ts";
import { Notice } from "../ui/notice.tsx";
import { Diff } from "../viewers/diff.tsx";
import styles from "./preview.module.css";

type Block = NonNullable<Preview["blocks"]>[number];

/** All that a call or a change would do. */
export function PreviewBlocks({ blocks = [] }: Pick<Preview, "blocks">): ReactNode {
  return blocks.map((block, index) => <PreviewBlock key={index} {...block} />);
}

function PreviewBlock({ kind, text }: Block): ReactNode {
  switch (kind) {
    case "diff":
      return <Diff patch={text} />;
    case "command":
      return <pre className={styles.command}>{escapeInvisible(text)}</pre>;
    case "warning":
      return <Notice tone="warn">{escapeInvisible(text)}</Notice>;
    case "text":
      return <p className={styles.text}>{escapeInvisible(text)}</p>;
  }
}
