import { Ban, BookOpen, Check, CircleDashed, X } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Link } from "wouter";
import type { CallEntry, Entry } from "../../../src/chat-view.ts";
import { skillUrl } from "../navigation/skill-url.ts";
import { PreviewBlocks } from "../plans/preview.tsx";
import { escapeInvisible } from "../text/words.ts";
import { Badge } from "../ui/badge.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Notice } from "../ui/notice.tsx";
import { Scroll } from "../ui/pane.tsx";
import { Spinner } from "../ui/states.tsx";
import { Markdown } from "../viewers/markdown.tsx";
import styles from "./transcript.module.css";

const STATES = {
  open: { icon: CircleDashed, tone: "plain", word: "Unfinished" },
  done: { icon: Check, tone: "good", word: "Done" },
  failed: { icon: X, tone: "bad", word: "Failed" },
  denied: { icon: Ban, tone: "warn", word: "Denied" },
} as const;

/** What was said and done, in a chat or in one run of a case. */
export function Transcript({
  entries,
  running = false,
  queued = [],
}: {
  entries: Entry[];
  running?: boolean;
  queued?: string[];
}): ReactNode {
  const turn = entries.findLastIndex(({ kind }) => kind === "user");
  const loaded = new Set(entries.flatMap((entry) => (entry.kind === "skill" ? entry.id : [])));
  const saysTheSame = (entry: Entry): boolean =>
    entry.kind === "call" &&
    entry.name === "skill" &&
    entry.state === "done" &&
    !entry.subagent &&
    loaded.has(entry.preview.summary);
  return (
    <div className={styles.transcript}>
      {entries.map(
        (entry, index) =>
          !saysTheSame(entry) && <EntryView key={index} entry={entry} live={running && index > turn} />,
      )}
      {queued.map((text, index) => (
        <p key={index} className={styles.queued}>
          <span className="small">Queued: </span>
          {text}
        </p>
      ))}
    </div>
  );
}

const EntryView = memo(function EntryView({ entry, live }: { entry: Entry; live: boolean }): ReactNode {
  switch (entry.kind) {
    case "user":
      return (
        <p className={styles.user}>
          <span className="unseen">You: </span>
          {entry.text}
        </p>
      );
    case "answer":
      return <Markdown text={entry.text} />;
    case "reasoning":
      return (
        <div className={styles.step}>
          <Disclosure summary="Reasoning">
            <p className="lines">{entry.text}</p>
          </Disclosure>
        </div>
      );
    case "skill":
      return (
        <div className={styles.step}>
          <p className={styles.skill}>
            <BookOpen />
            <span>
              Loaded <Link href={skillUrl(entry.id)}>{entry.id}</Link>
            </span>
            {entry.trial && <Badge tone="accent">Trial</Badge>}
          </p>
        </div>
      );
    case "notice":
      return <Notice tone={entry.tone === "error" ? "bad" : "plain"}>{entry.text}</Notice>;
    case "report":
      return (
        <div className={styles.report}>
          <Notice tone="plain">{escapeInvisible(entry.preview.summary)}</Notice>
          <PreviewBlocks blocks={entry.preview.blocks} />
        </div>
      );
    case "call":
      return <Call call={entry} live={live} />;
  }
});

function Call({
  call: { name, preview, state, output, subagent },
  live,
}: {
  call: CallEntry;
  live: boolean;
}): ReactNode {
  const { icon: Icon, tone, word } = STATES[state];
  const summary = (
    <>
      <code className="fixed">{name}</code>
      <span className="clip">{escapeInvisible(preview.summary)}</span>
      {live && state === "open" ? (
        <Spinner />
      ) : (
        <Icon className="toned" data-tone={tone} role="img" aria-label={word} />
      )}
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
      {subagent && subagent.length > 0 && (
        <div className={styles.subagent}>
          <Transcript entries={subagent} running={live && state === "open"} />
        </div>
      )}
    </div>
  );
}
