import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import styles from "./states.module.css";

export function Spinner(): ReactNode {
  return <LoaderCircle className={styles.spinner} />;
}

export function Empty({
  icon: Icon,
  title,
  actions,
  children,
}: {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className={styles.empty}>
      <span className={styles.emblem}>
        <Icon />
      </span>
      <h2>{title}</h2>
      <p className="muted lines">{children}</p>
      {actions && <div className="row wrap">{actions}</div>}
    </div>
  );
}

/** Renders a query's data, or a spinner while it loads, or its error. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}): ReactNode {
  // What was read stays in view through a lost connection, but not once the server has refused it.
  if (query.data !== undefined && (!query.error || query.error.cause)) return children(query.data);
  if (query.error)
    return (
      <Empty
        icon={CircleAlert}
        title="This could not be read"
        actions={
          <Button busy={query.isFetching} onClick={() => query.refetch()}>
            Try again
          </Button>
        }
      >
        {query.error.message}
      </Empty>
    );
  return (
    <div className={styles.loading} role="progressbar" aria-label="Loading">
      <i />
      <i />
      <i />
    </div>
  );
}
