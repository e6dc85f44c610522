import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import styles from "./disclosure.module.css";

/** What is inside is drawn, and so read from the server, only while it is open. */
export function Disclosure({
  summary,
  startsOpen = false,
  open: given,
  onToggle,
  children,
}: {
  summary: ReactNode;
  startsOpen?: boolean;
  /** With `onToggle`, lets the parent say whether it is open. */
  open?: boolean;
  onToggle?(open: boolean): void;
  children: ReactNode;
}): ReactNode {
  const [own, setOwn] = useState(startsOpen);
  const open = given ?? own;
  return (
    <details
      className={styles.disclosure}
      open={open}
      onToggle={(event) => (onToggle ?? setOwn)(event.currentTarget.open)}
    >
      <summary>
        <ChevronRight />
        {summary}
      </summary>
      {open && <div className="stack">{children}</div>}
    </details>
  );
}
