import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Link } from "wouter";
import styles from "./button.module.css";
import { Spinner } from "./states.tsx";

interface Look {
  kind?: "primary" | "plain" | "quiet" | "danger";
  icon?: LucideIcon;
  /** Names a button that shows only its icon. */
  label?: string;
  children?: ReactNode;
}

export function Button({
  kind = "plain",
  icon: Icon,
  label,
  busy,
  onClick,
  children,
  ...rest
}: Look & ComponentProps<"button"> & { busy?: boolean }): ReactNode {
  return (
    <button
      type="button"
      className={styles.button}
      data-kind={kind}
      aria-label={label}
      title={label}
      // Unlike a disabled button, a busy one keeps the keyboard's focus.
      aria-disabled={busy}
      // A double click's second half is dropped, also where the first has put another button under the pointer.
      onClick={(event) => (busy || event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function LinkButton({
  kind = "plain",
  icon: Icon,
  label,
  href,
  children,
}: Look & { href: string }): ReactNode {
  return (
    <Link href={href} className={styles.button} data-kind={kind} aria-label={label} title={label}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}
