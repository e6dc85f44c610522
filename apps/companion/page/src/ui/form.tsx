import { type ComponentProps, type ReactNode, useId } from "react";
import styles from "./form.module.css";

export function Form({
  onSubmit,
  className = "stack",
  children,
}: {
  onSubmit(): void;
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

type FieldProps = Omit<ComponentProps<"input">, "onChange"> & {
  label: string;
  hint?: ReactNode;
  onChange(value: string): void;
};

export function Field({ label, hint, onChange, children, ...input }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="stack tight">
      <label htmlFor={id} className={styles.label}>
        {label}
      </label>
      <div className="row">
        <input
          id={id}
          className="grow"
          aria-describedby={hint ? `${id}-hint` : undefined}
          autoComplete="off"
          spellCheck={false}
          onChange={({ target }) => onChange(target.value)}
          {...input}
        />
        {children}
      </div>
      {hint && (
        <p id={`${id}-hint`} className="small muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Check({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange(checked: boolean): void;
  children: ReactNode;
}): ReactNode {
  return (
    <label className={styles.check}>
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      <span className="grow">{children}</span>
    </label>
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, text: string])[];
  disabled?: boolean;
  onChange(value: Value): void;
}

/** A segmented control. Its options are radio buttons, so the arrow keys move among them. */
export function Segments<Value extends string>({
  label,
  value,
  options,
  disabled,
  onChange,
}: ChoiceProps<Value>): ReactNode {
  const name = useId();
  return (
    <fieldset className={styles.segments} aria-label={label} disabled={disabled}>
      {options.map(([option, text]) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {text}
        </label>
      ))}
    </fieldset>
  );
}

/** A drop-down list. A `boxed` one looks like the fields of a form. */
export function Select<Value extends string>({
  label,
  value,
  options,
  boxed,
  onChange,
}: ChoiceProps<Value> & { boxed?: boolean }): ReactNode {
  return (
    <select
      className={boxed ? undefined : styles.select}
      aria-label={label}
      value={value}
      onChange={({ target }) => onChange(options[target.selectedIndex]?.[0] ?? value)}
    >
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}
