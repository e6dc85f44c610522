import { ArrowDown, ClipboardList } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useLayoutEffect } from "react";
import { Link } from "wouter";
import type { ChatView } from "../../../src/chat-view.ts";
import { focusMainField } from "../navigation/shortcuts.ts";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { Button } from "../ui/button.tsx";
import { Failure } from "../ui/notice.tsx";
import { Scroll } from "../ui/pane.tsx";
import { Spinner } from "../ui/states.tsx";
import { ApprovalCard } from "./approval.tsx";
import { useAutoScroll } from "./auto-scroll.ts";
import { ImagesOfChat } from "./images.tsx";
import styles from "./messages.module.css";
import { QuestionCard } from "./question.tsx";
import { Transcript } from "./transcript.tsx";

/** A chat's transcript, and at its end whatever waits for the person. */
export function Messages({ id, view }: { id: string; view: ChatView }): ReactNode {
  const { entries, approvals, questions = [], queued, running, planning } = view;
  const last = entries.at(-1);
  const waiting = approvals[0] ?? questions[0];
  const working = running && !waiting;
  const turn = entries.findLast((entry) => entry.kind === "user");

  const { ref, isAtEnd, follow, resume } = useAutoScroll();
  // What the person has just sent always brings the end back. What the agent adds does so unless they scrolled away.
  const sent =
    entries.filter(({ kind }) => kind === "user" || kind === "report").length + (queued?.length ?? 0);
  const news = waiting?.id ?? entries.findLastIndex(({ kind }) => kind === "answer" || kind === "notice");
  useLayoutEffect(() => void (sent > 0 && follow()), [sent, follow]);
  useLayoutEffect(() => void (news !== -1 && resume()), [news, resume]);

  return (
    <>
      <Scroll label="Conversation" onKeyDown={typeInField}>
        <div ref={ref} className={styles.messages} role="log" aria-busy={working}>
          <ImagesOfChat value={id}>
            <Transcript entries={entries} running={running} waiting={Boolean(waiting)} queued={queued} />
          </ImagesOfChat>
          {approvals.map((approval) => (
            <ApprovalCard key={approval.id} chatId={id} approval={approval} />
          ))}
          {questions.map((question) => (
            <QuestionCard key={question.id} chatId={id} {...question} />
          ))}
          {planning && turn?.planning && !running && last?.kind === "answer" && <PlanOffer id={id} />}
          {last?.kind === "notice" && last.tone === "error" && !turn?.unsent && (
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
      <div className={styles.jump}>
        {!isAtEnd && (
          <Button
            kind={waiting ? "primary" : "plain"}
            icon={ArrowDown}
            onClick={() => {
              follow();
              focusMainField();
            }}
          >
            {approvals.length > 0 ? "Needs your approval" : waiting ? "Needs your answer" : "Latest"}
          </Button>
        )}
      </div>
    </>
  );
}

/** Someone who has clicked in the conversation and types a letter is writing a message, not using a shortcut. */
function typeInField(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, altKey, target } = event;
  if (!/^\p{L}$/u.test(key) || ctrlKey || metaKey || altKey || target instanceof HTMLInputElement) return;
  event.stopPropagation();
  focusMainField();
}

function PlanOffer({ id }: { id: string }): ReactNode {
  const go = useAction([], () => api.chats.$post({ json: { id, text: "/plan go", typed: true } }));
  return (
    <>
      <section className={styles.plan} aria-label="Plan">
        <ClipboardList />
        <p>Plan mode changes nothing. Say what the plan should do differently, or let it go ahead.</p>
        <Button
          kind="primary"
          busy={go.isPending}
          onClick={() => {
            go.mutate();
            focusMainField();
          }}
        >
          Go ahead
        </Button>
      </section>
      <Failure error={go.error} />
    </>
  );
}
