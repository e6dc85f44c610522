import type { CaseForm } from "@metier/sdk";
import { Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { escapeInvisible } from "../../text/words.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Check, Segments } from "../../ui/form.tsx";
import styles from "./cases.module.css";
import { Criterion, Input } from "./items.tsx";

interface Props {
  form: CaseForm;
  readOnly: boolean;
  open: boolean;
  onToggle(open: boolean): void;
  onChange(form: CaseForm): void;
  onRemove(): void;
}

/** What must be filled in before a case can be saved. */
export function lackOf({ at, prompt, expected, criteria, files, load }: CaseForm): string | undefined {
  if (!prompt.trim()) return "No task";
  if (criteria.some(({ text }) => !text.trim())) return "Empty criterion";
  if (files.some(({ path }) => !path.trim())) return "Unnamed file";
  return !at && criteria.length === 0 && !expected && load === "either" ? "Nothing to check" : undefined;
}

/** A case in a line, which opens to its form. */
export function CaseRow({ open, onToggle, ...props }: Props): ReactNode {
  const { id, prompt, criteria, modelWritten } = props.form;
  const lack = lackOf(props.form);
  const summary = (
    <span className="row grow">
      <span className={`small muted clip ${styles.id}`}>{id ?? "New"}</span>
      <span className="grow clip">{prompt}</span>
      {lack ? <Badge tone="warn">{lack}</Badge> : modelWritten && <Badge>Model-written</Badge>}
      <span className={`small muted fixed ${styles.size}`}>
        {criteria.length} {criteria.length === 1 ? "criterion" : "criteria"}
      </span>
    </span>
  );
  return (
    <Disclosure summary={summary} open={open} onToggle={onToggle}>
      <Fields {...props} />
    </Disclosure>
  );
}

function Fields({ form, readOnly, onChange, onRemove }: Omit<Props, "open" | "onToggle">): ReactNode {
  const { id, prompt, expected, criteria, files, load, inRepository, modelWritten, kept = [] } = form;
  const set = (change: Partial<CaseForm>): void => onChange({ ...form, ...change });
  return (
    <fieldset className={styles.form} aria-label={id ? `Case ${id}` : "New case"} disabled={readOnly}>
      <label className="stack tight">
        <strong>Task</strong>
        <textarea
          placeholder="What the user types"
          value={prompt}
          onChange={({ target }) => set({ prompt: target.value })}
        />
      </label>
      <Group title="Criteria">
        {criteria.map((criterion, index) => (
          <Criterion
            key={index}
            item={criterion}
            onChange={(changed) => set({ criteria: criteria.with(index, changed) })}
            onRemove={() => set({ criteria: criteria.toSpliced(index, 1) })}
          />
        ))}
        <div>
          <Button
            kind="quiet"
            icon={Plus}
            onClick={() => set({ criteria: [...criteria, { kind: "assertion", text: "" }] })}
          >
            Add a criterion
          </Button>
        </div>
      </Group>
      {expected !== undefined && (
        <label className="stack tight">
          <strong>Expected result</strong>
          <textarea
            placeholder="Background for the grader. With no criteria, it is what is graded."
            value={expected}
            onChange={({ target }) => set({ expected: target.value })}
          />
        </label>
      )}
      <Group title="Files to start with">
        {files.map((input, index) => (
          <Input
            key={index}
            item={input}
            onChange={(changed) => set({ files: files.with(index, changed) })}
            onRemove={() => set({ files: files.toSpliced(index, 1) })}
          />
        ))}
        <div className="row wrap">
          <Button
            kind="quiet"
            icon={Plus}
            onClick={() => set({ files: [...files, { path: "", content: "" }] })}
          >
            Write a file
          </Button>
          <Button kind="quiet" icon={Plus} onClick={() => set({ files: [...files, { path: "" }] })}>
            Name one in the skill
          </Button>
        </div>
        <Check checked={inRepository} onChange={(checked) => set({ inRepository: checked })}>
          Start in a copy of the repository
        </Check>
      </Group>
      {load && (
        <Group title="Loading the skill">
          <Segments
            label="Loading the skill"
            value={load}
            options={[
              ["either", "Either way"],
              ["must", "Must load"],
              ["must-not", "Must not"],
            ]}
            onChange={(picked) => set({ load: picked })}
          />
        </Group>
      )}
      {kept.length > 0 && (
        <Group title="Other fields, kept as they are">
          <dl className={`well ${styles.kept}`}>
            {kept.map(({ name, value }) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{escapeInvisible(value)}</dd>
              </div>
            ))}
          </dl>
        </Group>
      )}
      <div className="row wrap">
        <div className={styles.file}>
          <Check checked={!modelWritten} onChange={(checked) => set({ modelWritten: !checked })}>
            I stand behind this case
          </Check>
        </div>
        <Button kind="quiet" icon={Trash2} onClick={onRemove}>
          Remove case
        </Button>
      </div>
    </fieldset>
  );
}

function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className={styles.group}>
      <strong>{title}</strong>
      {children}
    </div>
  );
}
