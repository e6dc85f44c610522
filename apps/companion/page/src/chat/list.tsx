import { SquarePen } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ChatSummary } from "../../../src/chat/chats.ts";
import { useChats } from "../server/reads.ts";
import { hasWords } from "../text/matching.ts";
import { When } from "../text/when.tsx";
import { lastName } from "../text/words.ts";
import { Badge } from "../ui/badge.tsx";
import { LinkButton } from "../ui/button.tsx";
import { Paged } from "../ui/paged.tsx";
import { Bar, Pick, Scroll } from "../ui/pane.tsx";
import { Loaded, Spinner } from "../ui/states.tsx";
import styles from "./list.module.css";

const SEARCH_FROM = 8;

export function ChatList({ currentId }: { currentId?: string }): ReactNode {
  const query = useChats();
  const [typed, setTyped] = useState("");
  const fits = hasWords(typed);
  const all = query.data?.chats ?? [];
  const found = all.filter(({ title }) => fits(title));
  return (
    <>
      <Bar title="Chat">
        <LinkButton icon={SquarePen} href="/chat/new">
          New chat
        </LinkButton>
      </Bar>
      {(all.length >= SEARCH_FROM || typed) && (
        <input
          type="search"
          className={styles.search}
          aria-label="Search chats"
          placeholder="Search chats"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      )}
      <Scroll label="Chats">
        <Loaded query={query}>
          {() =>
            found.length > 0 ? (
              <Paged items={found}>
                {(chat) => <ChatLine key={chat.id} chat={chat} current={chat.id === currentId} />}
              </Paged>
            ) : (
              <p className="padded small muted">
                {typed
                  ? "No chat begins with those words."
                  : "Your chats will be listed here, with those that you begin in the terminal."}
              </p>
            )
          }
        </Loaded>
      </Scroll>
    </>
  );
}

function ChatLine({ chat, current }: { chat: ChatSummary; current: boolean }): ReactNode {
  const { id, title, status, asks, updatedAt, elsewhere } = chat;
  return (
    <Pick href={`/chat/${id}`} current={current}>
      <strong className="clip">{title || "Untitled"}</strong>
      <span className="row small muted">
        <span className="grow clip">
          <When time={updatedAt} />
          {elsewhere && ` · in ${lastName(elsewhere)}`}
        </span>
        {status === "waiting" && <Badge tone="warn">{asks ? "Has a question" : "Needs approval"}</Badge>}
        {status === "running" && (
          <Badge tone="accent">
            <Spinner />
            Working
          </Badge>
        )}
      </span>
    </Pick>
  );
}
