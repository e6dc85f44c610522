import { type ReactNode, useMemo } from "react";
import { escapeInvisible } from "../text/words.ts";
import { Paged } from "../ui/paged.tsx";
import styles from "./diff.module.css";
import { type PatchLine, readPatch } from "./patch.ts";

const LINES_AT_ONCE = 2_000;
const SIGNS: Partial<Record<PatchLine["kind"], string>> = { added: "+", removed: "−" };

export function Diff({ patch }: { patch: string }): ReactNode {
  return <Lines lines={useMemo(() => readPatch(patch), [patch])} />;
}

/** A file's text, with line numbers. */
export function Source({ text }: { text: string }): ReactNode {
  const lines = text.replace(/^\uFEFF|\r?\n$/g, "").split(/\r?\n/);
  return <Lines lines={lines.map((line, index) => ({ kind: "kept", text: line, number: index + 1 }))} />;
}

function Lines({ lines }: { lines: PatchLine[] }): ReactNode {
  return (
    <div className={styles.lines}>
      <Paged items={lines} size={LINES_AT_ONCE}>
        {({ kind, text, number }, index) => (
          <div key={index} className={styles.line} data-kind={kind}>
            {number !== undefined && (
              <>
                <span>{number}</span>
                <span>{SIGNS[kind]}</span>
              </>
            )}
            <code className="lines grow">{escapeInvisible(text.replace(/\r$/, ""))}</code>
          </div>
        )}
      </Paged>
    </div>
  );
}
