import type { CaseFile, CaseForm } from "@metier/sdk";
import { ListChecks, Plus, Sparkles } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { skillUrl } from "../../navigation/skill-url.ts";
import { PlanButton } from "../../plans/plan-button.tsx";
import { useCaseFile, useCases } from "../../server/reads.ts";
import { Message } from "../../text/message.tsx";
import { Path } from "../../text/path.tsx";
import { count } from "../../text/words.ts";
import { Button, LinkButton } from "../../ui/button.tsx";
import { useDraft } from "../../ui/draft.ts";
import { Notice } from "../../ui/notice.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { trialUrl } from "../trial-url.ts";
import { CaseRow, lackOf } from "./case.tsx";
import styles from "./cases.module.css";
import { DraftDialog } from "./draft-dialog.tsx";

const BLANK: CaseForm = {
  prompt: "",
  expected: "",
  criteria: [{ kind: "assertion", text: "" }],
  files: [],
  load: "either",
  inRepository: false,
  modelWritten: false,
};

/** Edited forms, and the digest of the file that they were read from. */
type Unsaved = { basedOn: string; cases: CaseForm[] };

/** A skill's cases as a form. Nothing is written until they are saved. */
export function Cases({ id }: { id: string }): ReactNode {
  const query = useCaseFile(id);
  if (query.error && !query.error.cause)
    return (
      <Notice
        tone="warn"
        role="alert"
        action={<LinkButton href={skillUrl(id, { tab: "files" })}>Open its files</LinkButton>}
      >
        <Message text={query.error.message} />
      </Notice>
    );
  return <Loaded query={query}>{(saved) => <Editor id={id} saved={saved} />}</Loaded>;
}

function Editor({ id, saved }: { id: string; saved: CaseFile }): ReactNode {
  const [draft, setDraft] = useDraft(`cases:${id}`);
  const [params] = useSearchParams();
  const [open, setOpen] = useState<number[]>([]);
  const problem = useCases(id).data?.problem;
  const { basedOn, cases }: Unsaved = draft
    ? JSON.parse(draft)
    : { basedOn: saved.digest, cases: saved.cases };
  const change = (changed: CaseForm[]): void =>
    setDraft(
      JSON.stringify(changed) === JSON.stringify(saved.cases)
        ? undefined
        : JSON.stringify({ basedOn, cases: changed }),
    );
  const add = (forms: CaseForm[]): void => {
    setOpen([cases.length]);
    change([...cases, ...forms]);
  };
  const forget = (): void => {
    setOpen([]);
    setDraft(undefined);
  };
  const remove = (index: number): void => {
    setOpen(open.flatMap((each) => (each === index ? [] : each - Number(each > index))));
    change(cases.toSpliced(index, 1));
  };
  const lacking = cases.filter(lackOf).length;
  const adding = !saved.readOnly && (
    <>
      <Button icon={Plus} onClick={() => add([BLANK])}>
        Add a case
      </Button>
      <LinkButton icon={Sparkles} href={trialUrl(id, "cases", { draft: true })}>
        Draft cases
      </LinkButton>
    </>
  );
  return (
    <div className="stack">
      {saved.readOnly && <Notice>{saved.readOnly}</Notice>}
      {problem && !draft && (
        <Notice tone="warn" role="alert">
          <Message text={problem} />
        </Notice>
      )}
      {basedOn !== saved.digest && (
        <Notice tone="warn" role="alert">
          The file has changed since you began, so these edits cannot be saved. Copy what you need, and
          discard them.
        </Notice>
      )}
      {cases.length === 0 ? (
        <div className="card">
          <Empty icon={ListChecks} title="No cases yet" actions={adding}>
            A case is a task, and a way to check its result. It takes four to earn a promotion, and six to
            improve the skill.
          </Empty>
        </div>
      ) : (
        <>
          <div className="row wrap">
            <p className={`small muted ${styles.file}`}>
              <Path path={saved.file} />
            </p>
            {adding}
          </div>
          <div className={`card ${styles.cases}`}>
            {cases.map((form, index) => (
              <CaseRow
                key={index}
                form={form}
                readOnly={Boolean(saved.readOnly)}
                open={open.includes(index)}
                onToggle={(isOpen) =>
                  setOpen([...open.filter((each) => each !== index), ...(isOpen ? [index] : [])])
                }
                onChange={(changed) => change(cases.with(index, changed))}
                onRemove={() => remove(index)}
              />
            ))}
          </div>
        </>
      )}
      {draft && (
        <div className={styles.unsaved}>
          <p className="grow" role="status">
            {lacking > 0 ? `Not saved yet: ${count(lacking, "case")} to fill in.` : "Not saved yet."}
          </p>
          <Button onClick={forget}>Discard</Button>
          <PlanButton
            kind="primary"
            disabled={lacking > 0 || basedOn !== saved.digest}
            request={{ action: "save-cases", id, basedOn, cases }}
            onApplied={forget}
          >
            Save
          </PlanButton>
        </div>
      )}
      {params.has("draft") && !saved.readOnly && (
        <DraftDialog
          id={id}
          onDrafted={add}
          onClose={() => navigate(trialUrl(id, "cases"), { replace: true })}
        />
      )}
    </div>
  );
}
