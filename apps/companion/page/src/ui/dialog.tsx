import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { Button } from "./button.tsx";
import styles from "./dialog.module.css";
import { Form } from "./form.tsx";
import { Failure } from "./notice.tsx";
import { Scroll } from "./pane.tsx";

interface Props {
  title: string;
  wide?: boolean;
  error?: Error | null;
  /** The buttons after Cancel. */
  actions: ReactNode;
  onSubmit(): void;
  onClose(): void;
  children: ReactNode;
}

/** A modal form, open for as long as it is mounted. The focus starts on its first field, never on its confirm button. */
export function Dialog({
  title,
  wide,
  error = null,
  actions,
  onSubmit,
  onClose,
  children,
}: Props): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector("input")?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={ref} className={styles.dialog} data-wide={wide} aria-labelledby={titleId} onClose={onClose}>
      <Form className={styles.form} onSubmit={onSubmit}>
        <div className={styles.head}>
          <h2 id={titleId} className="grow">
            {title}
          </h2>
          <Button kind="quiet" icon={X} label="Close" onClick={onClose} />
        </div>
        <Scroll label="Details">
          <div className={styles.body}>{children}</div>
        </Scroll>
        <div className={styles.foot}>
          <Failure error={error} />
          <div className="row">
            <span className="grow" />
            <Button onClick={onClose}>Cancel</Button>
            {actions}
          </div>
        </div>
      </Form>
    </dialog>
  );
}
