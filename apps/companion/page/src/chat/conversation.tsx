import { type ReactNode, useLayoutEffect, useRef } from "react";
import { Link } from "wouter";
import type { ChatView } from "../../../src/chat-view.ts";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { useChats } from "../server/reads.ts";
import { Path } from "../text/path.tsx";
import { Button } from "../ui/button.tsx";
import { Failure, Notice } from "../ui/notice.tsx";
import { Bar, Scroll } from "../ui/pane.tsx";
import { Loaded, Spinner } from "../ui/states.tsx";
import { ApprovalCard } from "./approval.tsx";
import { autoScroll } from "./auto-scroll.ts";
import { Composer } from "./composer.tsx";
import styles from "./conversation.module.css";
import { QuestionCard } from "./question.tsx";
import { Transcript } from "./transcript.tsx";
import { useChat } from "./use-chat.ts";

export function Conversation({ id }: { id: string }): ReactNode {
  const summary = useChats().data?.chats.find((chat) => chat.id === id);
  const chat = useChat(id);
  return (
    <>
      <Bar title={summary?.title || "Chat"} back="/chat">
        {chat.data?.tokens && <Tokens {...chat.data.tokens} />}
      </Bar>
      <Loaded query={chat}>
        {(view) => (
          <>
            <Messages id={id} view={view} />
            {summary?.elsewhere ? (
              <OtherProjectNotice folder={summary.elsewhere} />
            ) : (
              <Composer id={id} running={view.running} planning={view.planning} focused />
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

function Tokens({ input, cached, output }: Required<ChatView>["tokens"]): ReactNode {
  const { format } = new Intl.NumberFormat("en", { notation: "compact" });
  return (
    <span className="small muted" title="Tokens since this chat was opened">
      {format(input)} in{cached > 0 && ` (${format(cached)} cached)`}, {format(output)} out
    </span>
  );
}

function Messages({ id, view }: { id: string; view: ChatView }): ReactNode {
  const { entries, approvals, questions = [], queued, running } = view;
  const scroller = useRef<HTMLElement>(null);
  const last = entries.at(-1);
  const working = running && approvals.length + questions.length === 0;
  useLayoutEffect(() => {
    if (last?.kind === "user") scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [last]);
  return (
    <Scroll label="Conversation" ref={scroller}>
      <div ref={autoScroll} className={styles.messages} role="log" aria-busy={working}>
        <Transcript entries={entries} running={working} queued={queued} />
        {approvals.map((approval) => (
          <ApprovalCard key={approval.id} chatId={id} approval={approval} />
        ))}
        {questions.map((question) => (
          <QuestionCard key={question.id} chatId={id} {...question} />
        ))}
        {last?.kind === "notice" && last.tone === "error" && (
          <p className="small muted">
            Send a message to go on, or <Link href="/settings">check the model's settings</Link>.
          </p>
        )}
        {working && (
          <p className="row small muted">
            <Spinner /> Working…
          </p>
        )}
      </div>
    </Scroll>
  );
}

function OtherProjectNotice({ folder }: { folder: string }): ReactNode {
  const move = useAction(["sessions"], () => api.settings.workspace.$post({ json: { folder } }));
  return (
    <div className="stack padded">
      <Failure error={move.error} />
      <Notice
        action={
          <Button busy={move.isPending} onClick={() => move.mutate()}>
            Move there
          </Button>
        }
      >
        This chat belongs to <Path path={folder} />, and can go on only there.
      </Notice>
    </div>
  );
}
