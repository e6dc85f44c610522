import { ArrowUp, CircleStop } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { askToNotify } from "../navigation/notifications.ts";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { useSettings } from "../server/reads.ts";
import { Button } from "../ui/button.tsx";
import { useDraft } from "../ui/draft.ts";
import { Form } from "../ui/form.tsx";
import { Failure } from "../ui/notice.tsx";
import { useCompletion } from "./completion.tsx";
import styles from "./composer.module.css";
import { Starters } from "./starters.tsx";

/** Without `id`, its message begins a chat. */
export function Composer({
  id,
  running,
  planning,
  focused,
}: {
  id?: string;
  running?: boolean;
  planning?: boolean;
  focused: boolean;
}): ReactNode {
  const [text = "", setText] = useDraft(`message:${id ?? "new"}`);
  const field = useRef<HTMLTextAreaElement>(null);
  const completion = useCompletion(text, setText);
  const isAuto = useSettings().data?.approvalMode === "auto";
  const stop = useAction(
    [],
    (chat: string) => api.chats[":id"].stop.$post({ param: { id: chat } }),
    ({ unsent }) => unsent.length > 0 && setText([...unsent, text].join("\n").trim()),
  );
  const send = useAction(
    [],
    () => api.chats.$post({ json: { text, id, typed: true } }),
    (chat) => {
      setText(undefined);
      if (!id) navigate(`/chat/${chat.id}`);
    },
  );
  useEffect(() => {
    if (focused) field.current?.focus();
  }, [focused]);

  const submit = (): void => {
    if (send.isPending || !text.trim()) return;
    askToNotify();
    send.mutate();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing || completion.onKey(event) || event.key !== "Enter" || event.shiftKey)
      return;
    event.preventDefault();
    submit();
  };
  return (
    <Form className={styles.composer} onSubmit={submit}>
      {!id && (
        <Starters
          onPick={(message) => {
            setText(text.trim() ? `${message.trimEnd()} ${text}` : message);
            field.current?.focus();
          }}
        />
      )}
      <Failure error={send.error ?? stop.error} />
      <div className={styles.box}>
        {completion.list}
        <textarea
          ref={field}
          rows={1}
          aria-label="Message"
          aria-keyshortcuts="/"
          placeholder="Ask anything, or type / for a skill"
          readOnly={send.isPending}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={onKeyDown}
          {...completion.field}
        />
        {running && id ? (
          <Button key="stop" icon={CircleStop} busy={stop.isPending} onClick={() => stop.mutate(id)}>
            Stop
          </Button>
        ) : (
          <Button
            type="submit"
            kind="primary"
            icon={ArrowUp}
            label="Send"
            busy={send.isPending}
            disabled={!text.trim()}
          />
        )}
      </div>
      <p className={styles.hints}>
        <span>
          {running
            ? "What you send now reaches the model at its next step."
            : "Enter sends. Shift+Enter starts a new line."}
        </span>
        {planning && <strong>Plan mode: /plan go lets it make changes</strong>}
        {isAuto && <Link href="/settings">Approvals: auto</Link>}
      </p>
    </Form>
  );
}
