import type { ReactNode } from "react";
import { Link } from "wouter";
import { capital, number } from "../text/words.ts";
import { Badge } from "./badge.tsx";
import styles from "./tabs.module.css";

interface Props {
  label: string;
  tabs: { name: string; href: string; size?: number }[];
  open: string | undefined;
}

/** Links to the parts of a page. The open one is in the URL, so that a reload keeps it. */
export function Tabs({ label, tabs, open }: Props): ReactNode {
  return (
    <nav className={styles.tabs} aria-label={label}>
      {tabs.map(({ name, href, size }) => (
        <Link key={name} replace href={href} aria-current={name === open}>
          {capital(name)}
          {size ? <Badge>{number(size)}</Badge> : null}
        </Link>
      ))}
    </nav>
  );
}
