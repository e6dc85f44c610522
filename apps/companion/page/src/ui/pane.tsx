import { ArrowLeft } from "lucide-react";
import type { ComponentProps, KeyboardEvent, ReactNode } from "react";
import { Link } from "wouter";
import { LinkButton } from "./button.tsx";
import styles from "./pane.module.css";

/** A list beside what was picked from it. A narrow window shows one of the two, as `picked` says. */
export function Split({
  list,
  picked,
  children,
}: {
  list: ReactNode;
  picked: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <div className={styles.split} data-picked={picked}>
      <div className={styles.list}>{list}</div>
      <div className={styles.detail}>{children}</div>
    </div>
  );
}

/** A pane's title bar. With `back`, a narrow window shows a button that returns to the list. */
export function Bar({
  title,
  back,
  beside,
  children,
}: {
  title: string;
  back?: string;
  beside?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  const Heading = back ? "h2" : "h1";
  return (
    <header className={styles.bar}>
      <div className={styles.title}>
        {back && (
          <span className={styles.back}>
            <LinkButton kind="quiet" icon={ArrowLeft} label="Back to the list" href={back} />
          </span>
        )}
        <Heading className="clip">{title}</Heading>
        {beside}
      </div>
      <div className="row wrap">{children}</div>
    </header>
  );
}

export function Scroll({ label, ...rest }: { label: string } & ComponentProps<"section">): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what it can focus
  return <section className={styles.scroll} aria-label={label} tabIndex={0} {...rest} />;
}

/** A column of comfortable width. */
export function Page({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.page}>{children}</div>;
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="stack">
      <div className="row wrap">
        <h3 className="grow">{title}</h3>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** A selectable row in the list of a `Split`. */
export function Pick({
  href,
  current,
  children,
}: {
  href: string;
  current: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <Link
      href={href}
      className={styles.pick}
      aria-current={current ? "page" : undefined}
      onKeyDown={toNeighbour}
    >
      {children}
    </Link>
  );
}

function toNeighbour(event: KeyboardEvent<Element>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const picks = [...document.querySelectorAll<HTMLElement>(`.${styles.pick}`)];
  picks[picks.findIndex((pick) => pick.isSameNode(event.currentTarget)) + step]?.focus();
}
