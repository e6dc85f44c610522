import type { ReactNode } from "react";
import type { RunOptions } from "../../../../src/routes/trials.ts";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Check, Field } from "../../ui/form.tsx";
import styles from "./setup.module.css";

interface Props {
  options: RunOptions;
  onChange(options: RunOptions): void;
  /** Further fields, which come first. */
  children?: ReactNode;
}

/** What verifying and improving have in common. A field that is left empty follows the settings. */
export function MoreOptions({ options, onChange, children }: Props): ReactNode {
  const set = (change: RunOptions): void => onChange({ ...options, ...change });
  return (
    <Disclosure summary="More options">
      <div className={styles.fields}>
        {children}
        <NumberField
          label="Runs of each case"
          max={50}
          value={options.repeats}
          onChange={(repeats) => set({ repeats })}
        />
        <NumberField
          label="Most tokens"
          value={options.maxTokens}
          onChange={(maxTokens) => set({ maxTokens })}
        />
        <Field
          label="Grader model"
          placeholder="As in the settings"
          value={options.graderModel ?? ""}
          onChange={(name) => set({ graderModel: name.trim() || undefined })}
        />
      </div>
      <Check checked={options.network ?? false} onChange={(network) => set({ network })}>
        Give commands the network
      </Check>
      <Check checked={options.unsandboxed ?? false} onChange={(unsandboxed) => set({ unsandboxed })}>
        Run without a sandbox where there is none. Commands then have all of your rights.
      </Check>
    </Disclosure>
  );
}

export function NumberField({
  value,
  onChange,
  placeholder = "As in the settings",
  ...field
}: {
  label: string;
  max?: number;
  placeholder?: string;
  value: number | undefined;
  onChange(value: number | undefined): void;
}): ReactNode {
  return (
    <Field
      {...field}
      type="number"
      min={1}
      placeholder={placeholder}
      value={value ?? ""}
      onChange={(typed) => onChange(typed === "" ? undefined : Number(typed))}
    />
  );
}
