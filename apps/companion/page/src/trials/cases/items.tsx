import type { CaseForm, CriterionForm } from "@metier/sdk";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../ui/button.tsx";
import { Check, Select } from "../../ui/form.tsx";
import styles from "./cases.module.css";

const KINDS = [
  ["assertion", "A model judges"],
  ["contains", "Contains"],
  ["notContains", "Does not contain"],
  ["matches", "Matches"],
  ["notMatches", "Does not match"],
  ["command", "Command passes"],
] as const;

const EXAMPLES: Record<CriterionForm["kind"], string> = {
  assertion: "Groups the changes by what a customer would notice",
  contains: "Exact text; letter case counts",
  notContains: "Exact text; letter case counts",
  matches: "A JavaScript pattern",
  notMatches: "A JavaScript pattern",
  command: "Must exit 0 in the workspace",
};

interface Props<Item> {
  item: Item;
  onChange(item: Item): void;
  onRemove(): void;
}

export function Criterion({ item, onChange, onRemove }: Props<CriterionForm>): ReactNode {
  const { kind, text, file = "", flags = "", required = false, editable } = item;
  const set = (change: Partial<CriterionForm>): void => onChange({ ...item, ...change });
  const isPattern = kind === "matches" || kind === "notMatches";
  const readsText = kind !== "assertion" && kind !== "command";
  return (
    <div className={styles.item}>
      <textarea
        aria-label="Criterion"
        data-code={kind !== "assertion"}
        spellCheck={kind === "assertion"}
        placeholder={EXAMPLES[kind]}
        readOnly={editable === "nothing"}
        value={text}
        onChange={({ target }) => set({ text: target.value })}
      />
      <Button kind="quiet" icon={X} label="Remove criterion" onClick={onRemove} />
      <fieldset className={styles.details} disabled={editable !== undefined}>
        <Select label="Kind" value={kind} options={KINDS} onChange={(picked) => set({ kind: picked })} />
        {readsText && (
          <input
            aria-label="File to read"
            placeholder="In the answer, or name a file"
            value={file}
            onChange={({ target }) => set({ file: target.value })}
          />
        )}
        {isPattern && (
          <input
            aria-label="Flags"
            placeholder="Flags"
            size={5}
            value={flags}
            onChange={({ target }) => set({ flags: target.value })}
          />
        )}
        <Check checked={required} onChange={(checked) => set({ required: checked })}>
          Required
        </Check>
        {editable && <span>Kept in its author's form</span>}
      </fieldset>
    </div>
  );
}

export function Input({ item, onChange, onRemove }: Props<CaseForm["files"][number]>): ReactNode {
  const { path, content } = item;
  return (
    <div className={styles.item}>
      <input
        aria-label="Path"
        data-code
        spellCheck={false}
        placeholder={content === undefined ? "evals/files/commits.txt" : "notes.md"}
        value={path}
        onChange={({ target }) => onChange({ ...item, path: target.value })}
      />
      <Button kind="quiet" icon={X} label="Remove file" onClick={onRemove} />
      {content !== undefined && (
        <textarea
          aria-label="Content"
          data-code
          spellCheck={false}
          placeholder="What it holds"
          value={content}
          onChange={({ target }) => onChange({ ...item, content: target.value })}
        />
      )}
    </div>
  );
}
