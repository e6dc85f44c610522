import { MessageCircleQuestion } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { OpenQuestion } from "../../../src/chat-view.ts";
import { focusMainField } from "../navigation/shortcuts.ts";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { escapeInvisible } from "../text/words.ts";
import { Button } from "../ui/button.tsx";
import { Form } from "../ui/form.tsx";
import { Failure } from "../ui/notice.tsx";
import styles from "./approval.module.css";

/** The model's question. Like an approval, it never takes the focus. */
export function QuestionCard({
  chatId,
  id,
  question,
  options,
}: { chatId: string } & OpenQuestion): ReactNode {
  const [words, setWords] = useState("");
  const reply = useAction([], (answer: string) =>
    api.chats[":id"].questions[":question"].$post({
      param: { id: chatId, question: id },
      json: { answer },
    }),
  );
  const give = (answer: string): void => {
    reply.mutate(answer);
    focusMainField();
  };
  return (
    <section className={styles.question} aria-label="Question">
      <div className={styles.head}>
        <MessageCircleQuestion />
        <h3 className="grow lines">{escapeInvisible(question)}</h3>
      </div>
      <fieldset className={styles.answers} disabled={reply.isPending || reply.isSuccess}>
        <Failure error={reply.error} />
        {options.length > 0 && (
          <div className={styles.options}>
            {options.map((option) => (
              <Button key={option} onClick={() => give(option)}>
                {escapeInvisible(option)}
              </Button>
            ))}
          </div>
        )}
        <Form className="row wrap" onSubmit={() => give(words)}>
          <input
            className={styles.reason}
            aria-label="Your answer"
            placeholder={options.length > 0 ? "Or in your own words" : "Your answer"}
            value={words}
            onChange={({ target }) => setWords(target.value)}
          />
          <div className={styles.buttons}>
            <Button onClick={() => give("")}>Skip</Button>
            <Button type="submit" kind="primary" disabled={!words.trim()}>
              Answer
            </Button>
          </div>
        </Form>
      </fieldset>
    </section>
  );
}
