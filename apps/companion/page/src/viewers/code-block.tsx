import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { toast } from "../ui/toasts.tsx";
import styles from "./code-block.module.css";

export function CodeBlock({ text }: { text: string }): ReactNode {
  // Without its last line break, a command that is pasted into a terminal does not run at once.
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text.trimEnd()).then(
      () => toast("Copied."),
      () => toast("The browser does not allow copying here."),
    );
  return (
    <div className={styles.block}>
      <pre>{text}</pre>
      <Button kind="quiet" icon={Copy} label="Copy" onClick={copy} />
    </div>
  );
}
