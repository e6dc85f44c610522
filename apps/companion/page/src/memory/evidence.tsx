import type { MemoryFact } from "@metier/sdk";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useChats } from "../server/reads.ts";
import { When } from "../text/when.tsx";
import { escapeInvisible } from "../text/words.ts";
import { Paged } from "../ui/paged.tsx";
import styles from "./evidence.module.css";

type Source = MemoryFact["evidence"][number];

/** The sessions and people that confirmed a fact, the latest first, and then its earlier wordings. */
export function Evidence({ fact: { evidence, earlier, withdrawal } }: { fact: MemoryFact }): ReactNode {
  return (
    <div className={styles.evidence}>
      {withdrawal && <EvidenceItem source={withdrawal} did="Withdrawn" />}
      <EvidenceList sources={evidence} />
      {earlier.toReversed().map(({ statement, evidence }, index) => (
        <div key={index} className="stack">
          <p className="muted">
            No longer counted: <s>{escapeInvisible(statement)}</s>
          </p>
          <EvidenceList sources={evidence} />
        </div>
      ))}
    </div>
  );
}

function EvidenceList({ sources }: { sources: Source[] }): ReactNode {
  return (
    <Paged items={sources.toReversed()} size={10}>
      {(source, index) => <EvidenceItem key={index} source={source} did={source.by ? "Confirmed" : "Seen"} />}
    </Paged>
  );
}

function EvidenceItem({
  source: { session, at, quote, by },
  did,
}: {
  source: Source;
  did: string;
}): ReactNode {
  // A teammate's session is in the ledger, but not on this machine.
  const chat = useChats().data?.chats.find(({ id }) => id === session);
  const place = chat ? (
    <Link href={`/chat/${chat.id}`}>{chat.title || "a chat"}</Link>
  ) : (
    <>
      session <code>{session}</code>
    </>
  );
  return (
    <div className="stack tight">
      <p className="muted">
        {did} {by ? "by a person" : <>in {place}</>} · <When time={at} />
      </p>
      {quote && <blockquote>{escapeInvisible(quote)}</blockquote>}
    </div>
  );
}
