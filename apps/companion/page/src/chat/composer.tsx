import { ArrowUp, CircleStop, ImagePlus } from "lucide-react";
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { ChatView } from "../../../src/chat-view.ts";
import { askToNotify } from "../navigation/notifications.ts";
import { focusMainField } from "../navigation/shortcuts.ts";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { useSettings } from "../server/reads.ts";
import { Button } from "../ui/button.tsx";
import { Form } from "../ui/form.tsx";
import { Failure } from "../ui/notice.tsx";
import { useCompletion } from "./completion.tsx";
import styles from "./composer.module.css";
import { useDroppedFiles } from "./dropped-files.ts";
import { AttachedImages } from "./images.tsx";
import { type Draft, useMessageDraft } from "./message-draft.ts";
import { EditsToggle, PlanToggle } from "./modes.tsx";
import { Starters } from "./starters.tsx";

/** Without `id`, its message begins a chat. Each of its buttons hands the keys back to the message field. */
export function Composer({
  id,
  view,
  focused,
}: {
  id?: string;
  view?: ChatView;
  focused: boolean;
}): ReactNode {
  const draft = useMessageDraft(id);
  const { text, setText, upload } = draft;
  const [startsPlanning, setStartsPlanning] = useState(false);
  const planning = view?.planning ?? startsPlanning;
  const picker = useRef<HTMLInputElement>(null);
  const completion = useCompletion(text, setText);
  const isAuto = useSettings().data?.approvalMode === "auto";
  const stop = useAction(
    [],
    (chat: string) => api.chats[":id"].stop.$post({ param: { id: chat } }),
    ({ unsent, images }) => draft.putBack({ text: unsent.join("\n"), images }),
  );
  const send = useAction([], ({ text, images }: Draft) => {
    const json = { id, text, typed: true, images: images.map((image) => image.id) };
    return api.chats.$post({ json: id ? json : { ...json, planning } });
  });
  useDroppedFiles(upload.mutate);
  useLayoutEffect(() => void (focused && focusMainField()), [focused]);

  const sent = view?.entries.findLast((entry) => entry.kind === "user");
  const unsent = sent?.unsent ? sent : undefined;
  const recover = useEffectEvent((message: Partial<Draft>) => text || draft.putBack(message));
  useEffect(() => void (unsent && recover(unsent)), [unsent]);

  const submit = (): void => {
    if (send.isPending || upload.isPending || !text.trim()) return;
    askToNotify();
    upload.reset();
    const message = draft.take();
    // `onSuccess` is skipped if the person has left the screen, while a refusal still restores the draft.
    send
      .mutateAsync(message, {
        onSuccess(chat) {
          if (id) return;
          draft.handTo(chat.id);
          navigate(`/chat/${chat.id}`);
        },
      })
      .catch(() => draft.putBack(message));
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
            focusMainField();
          }}
        />
      )}
      <Failure error={upload.error ?? send.error ?? stop.error} />
      <fieldset
        className={styles.box}
        // A click without a count came from the keyboard, which keeps its place.
        onClickCapture={({ detail }) => detail > 0 && focusMainField()}
      >
        {completion.list}
        <AttachedImages images={draft.images} onRemove={draft.detach} />
        <textarea
          rows={1}
          aria-label="Message"
          aria-keyshortcuts="/"
          placeholder={placeholderOf(draft, planning)}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={onKeyDown}
          {...completion.field}
        />
        <div className={styles.controls}>
          <input
            ref={picker}
            type="file"
            hidden
            multiple
            accept="image/png,image/jpeg,image/gif,image/webp"
            onChange={({ target }) => {
              upload.mutate([...(target.files ?? [])]);
              target.value = "";
            }}
          />
          <Button
            kind="quiet"
            icon={ImagePlus}
            label="Attach an image"
            busy={upload.isPending}
            onClick={() => picker.current?.click()}
          />
          <PlanToggle id={id} on={planning} onChange={setStartsPlanning} />
          <EditsToggle />
          <span className={styles.submit}>
            {id && view?.running && (
              <Button
                icon={CircleStop}
                busy={stop.isPending}
                onClick={() => {
                  stop.mutate(id);
                  focusMainField();
                }}
              >
                Stop
              </Button>
            )}
            <Button
              type="submit"
              kind="primary"
              icon={ArrowUp}
              label="Send"
              busy={send.isPending}
              disabled={!text.trim()}
              onClick={focusMainField}
            />
          </span>
        </div>
      </fieldset>
      <p className={styles.hints}>
        <span>
          {view?.running
            ? "What you send now reaches the model at its next step."
            : "Enter sends. Shift+Enter starts a new line."}
        </span>
        {isAuto && <Link href="/settings">Approvals: auto</Link>}
      </p>
    </Form>
  );
}

function placeholderOf({ images }: Draft, planning: boolean): string {
  if (images.length > 0) return "Say what to look for";
  return planning ? "Say what to plan. The agent will only look" : "Ask anything, or type / for a skill";
}
