import { BookOpen } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Link } from "wouter";
import type { Entry, UserEntry } from "../../../src/chat-view.ts";
import { skillUrl } from "../navigation/skill-url.ts";
import { PreviewBlocks } from "../plans/preview.tsx";
import { escapeInvisible } from "../text/words.ts";
import { Badge } from "../ui/badge.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Notice } from "../ui/notice.tsx";
import { Markdown } from "../viewers/markdown.tsx";
import { Answered, Call, Subagent } from "./call.tsx";
import { Images } from "./images.tsx";
import styles from "./transcript.module.css";

const STEPS_IN_VIEW = 4;

/** What was said and done, in a chat or in one run of a case. */
export function Transcript({
  entries,
  running = false,
  waiting = false,
  queued = [],
}: {
  entries: Entry[];
  running?: boolean;
  /** The turn waits for the person. */
  waiting?: boolean;
  queued?: string[];
}): ReactNode {
  const turn = entries.findLastIndex(({ kind }) => kind === "user");
  const loaded = new Set(entries.flatMap((entry) => (entry.kind === "skill" ? entry.id : [])));
  const saysTheSame = (entry: Entry): boolean =>
    entry.kind === "call" &&
    entry.name === "skill" &&
    entry.state === "done" &&
    !entry.subagent &&
    loaded.has(entry.preview.summary.replace(/^skill /, ""));
  const isAskedBelow = (entry: Entry): boolean =>
    waiting && entry.kind === "call" && entry.name === "ask_user" && entry.state === "open";
  return (
    <div className={styles.transcript}>
      {entries.map(
        (entry, index) =>
          !saysTheSame(entry) &&
          !isAskedBelow(entry) && (
            <EntryView key={index} entry={entry} live={running && !waiting && index > turn} />
          ),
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
      return <UserMessage entry={entry} />;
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
      if (entry.name === "ask_user" && entry.state === "done") return <Answered call={entry} />;
      if (entry.name !== "task" && !entry.subagent) return <Call call={entry} live={live} />;
      return (
        <Subagent call={entry} live={live}>
          <SubagentSteps entries={entry.subagent ?? []} live={live && entry.state === "open"} />
        </Subagent>
      );
  }
});

/** The latest steps, under a fold for the earlier ones. */
function SubagentSteps({ entries, live }: { entries: Entry[]; live: boolean }): ReactNode {
  const earlier = entries.length > STEPS_IN_VIEW + 1 ? entries.slice(0, -STEPS_IN_VIEW) : [];
  return (
    <>
      {earlier.length > 0 && (
        <Disclosure summary={`${earlier.length} earlier steps`}>
          <Transcript entries={earlier} running={live} />
        </Disclosure>
      )}
      {entries.length > 0 && <Transcript entries={entries.slice(earlier.length)} running={live} />}
    </>
  );
}

function UserMessage({ entry: { text, images, planning, unsent } }: { entry: UserEntry }): ReactNode {
  return (
    <div className={styles.message}>
      <Images images={images} />
      <p className={styles.user}>
        <span className="unseen">You: </span>
        {text}
      </p>
      {(unsent || planning) && <span className="small muted">{unsent ? "Not sent" : "In plan mode"}</span>}
    </div>
  );
}
