import { ShieldQuestion } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Approval } from "../../../src/chat-view.ts";
import { focusMainField } from "../navigation/shortcuts.ts";
import { PreviewBlocks } from "../plans/preview.tsx";
import { useAction } from "../server/action.ts";
import { api } from "../server/client.ts";
import { escapeInvisible } from "../text/words.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Form } from "../ui/form.tsx";
import { Failure } from "../ui/notice.tsx";
import styles from "./approval.module.css";

const route = api.chats[":id"].approvals[":approval"];
type Answer = Parameters<typeof route.$post>[0]["json"];

/** It never takes the focus, so that no key meant for the message field can approve anything. */
export function ApprovalCard({ chatId, approval }: { chatId: string; approval: Approval }): ReactNode {
  const { id, preview, grants, ruleVerdict, task } = approval;
  const [reason, setReason] = useState("");
  const answer = useAction([], (json: Answer) => route.$post({ param: { id: chatId, approval: id }, json }));
  const give = (json: Answer): void => {
    answer.mutate(json);
    focusMainField();
  };
  const allow = (remember?: "session" | "project") => () => give({ allow: true, remember });
  const typed = preview.blocks?.find(({ kind }) => kind === "command")?.text.trim();
  return (
    <section className={styles.approval} aria-label="Approval">
      <div className={styles.head}>
        <ShieldQuestion />
        <h3 className="grow">
          {task && `${escapeInvisible(task)} › `}
          {typed ? "Run a command" : escapeInvisible(preview.summary)}
        </h3>
        {ruleVerdict === "HIGH_RISK" ? (
          <Badge tone="bad">High risk</Badge>
        ) : (
          <span className="small fixed">Needs your approval</span>
        )}
      </div>
      <div className={styles.preview}>
        <PreviewBlocks blocks={preview.blocks} />
      </div>
      <fieldset className={styles.answers} disabled={answer.isPending || answer.isSuccess}>
        <Failure error={answer.error} />
        {/* These come first, so that Shift+Tab from the message field meets the narrowest yes. */}
        {grants.length > 0 && (
          <div className="row wrap">
            <p className={styles.reach}>
              Also allow {escapeInvisible(grants.map((grant) => describeGrant(grant, typed)).join(", and "))}
            </p>
            <div className={styles.buttons}>
              <Button onClick={allow("session")}>In this chat</Button>
              <Button onClick={allow("project")}>Always in this project</Button>
            </div>
          </div>
        )}
        <Form
          className="row wrap"
          onSubmit={() => give({ allow: false, reason: reason.trim() || undefined })}
        >
          <input
            className={styles.reason}
            aria-label="Reason to deny"
            placeholder="If not, say why (optional)"
            value={reason}
            onChange={({ target }) => setReason(target.value)}
          />
          <div className={styles.buttons}>
            <Button type="submit">Deny</Button>
            <Button kind="primary" onClick={allow()}>
              Allow once
            </Button>
          </div>
        </Form>
      </fieldset>
    </section>
  );
}

function describeGrant(grant: string, typed: string | undefined): string {
  const command = /^[^(]+\((.*)\)$/s.exec(grant)?.[1];
  if (grant === "edit_file") return "editing files";
  if (grant === "write_file") return "writing whole files";
  if (command === undefined) return `any use of ${grant}`;
  if (grant.startsWith("web_fetch(")) return `any page of ${command}`;
  if (command.endsWith(":*")) return `commands that start with “${command.slice(0, -2)}”`;
  return command === typed ? "this very command again" : `“${command}”`;
}
