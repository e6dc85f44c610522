import { Ban, Bot, Check, CircleDashed, MessageCircleQuestion, X } from "lucide-react";
import type { ReactNode } from "react";
import type { CallEntry } from "../../../src/chat-view.ts";
import { PreviewBlocks } from "../plans/preview.tsx";
import { escapeInvisible } from "../text/words.ts";
import { Disclosure } from "../ui/disclosure.tsx";
import { Scroll } from "../ui/pane.tsx";
import { Spinner } from "../ui/states.tsx";
import { Markdown } from "../viewers/markdown.tsx";
import { Images } from "./images.tsx";
import styles from "./transcript.module.css";

const STATES = {
  open: { icon: CircleDashed, tone: "plain", word: "Unfinished" },
  done: { icon: Check, tone: "good", word: "Done" },
  failed: { icon: X, tone: "bad", word: "Failed" },
  denied: { icon: Ban, tone: "warn", word: "Denied" },
} as const;

interface Props {
  call: CallEntry;
  /** Whether an open call is still at work. */
  live: boolean;
}

export function Call({ call, live }: Props): ReactNode {
  const { name, preview, output, images } = call;
  // A call that was refused before it was planned has only its tool's name for a summary.
  const subject = preview.summary === name ? "" : without(`${name} `, preview.summary);
  const summary = (
    <>
      <code className="fixed">{name}</code>
      <span className="clip">{escapeInvisible(subject)}</span>
      <State call={call} live={live} />
    </>
  );
  return (
    <div className={styles.step}>
      <Disclosure summary={summary}>
        <PreviewBlocks blocks={preview.blocks} />
        {output && (
          <div className={styles.output}>
            <Scroll label="Result">
              <pre>{output}</pre>
            </Scroll>
          </div>
        )}
      </Disclosure>
      <Images images={images} />
    </div>
  );
}

/** A sub-agent: its task and report, folded, above its steps. */
export function Subagent({ call, live, children }: Props & { children: ReactNode }): ReactNode {
  const { preview, output } = call;
  const summary = (
    <>
      <Bot className="toned" data-tone="accent" />
      <strong className="clip">{escapeInvisible(without("Sub-agent: ", preview.summary))}</strong>
      <span className="grow">Sub-agent</span>
      <State call={call} live={live} />
    </>
  );
  return (
    <div className={styles.subagent}>
      <Disclosure summary={summary}>
        <PreviewBlocks blocks={preview.blocks} />
        {output && (
          <div className={styles.findings}>
            <Markdown text={output} />
          </div>
        )}
      </Disclosure>
      {children}
    </div>
  );
}

/** A question of the model's that has had its answer. */
export function Answered({ call: { preview, output = "" } }: { call: CallEntry }): ReactNode {
  const answer = without("The user answered: ", output);
  return (
    <div className={styles.answered}>
      <MessageCircleQuestion />
      <p className="lines muted">{escapeInvisible(without("Ask: ", preview.summary))}</p>
      <p className="lines">{answer === output ? "Not answered." : answer}</p>
    </div>
  );
}

function State({ call: { state }, live }: Props): ReactNode {
  const { icon: Icon, tone, word } = STATES[state];
  if (live && state === "open") return <Spinner />;
  return (
    <span className={styles.state} data-tone={tone}>
      <Icon />
      <span className={state === "done" || state === "open" ? "unseen" : undefined}>{word}</span>
    </span>
  );
}

function without(prefix: string, text: string): string {
  return text.startsWith(prefix) ? text.slice(prefix.length) : text;
}
