import type { FileChange } from "@metier/sdk";
import type { ReactNode } from "react";
import { bytes, escapeInvisible } from "../text/words.ts";
import { Badge } from "../ui/badge.tsx";

type Props = Pick<FileChange, "path" | "size" | "executable"> & { children?: ReactNode };

export function FileSummary({ path, size, executable, children }: Props): ReactNode {
  return (
    <>
      <span className="row wrap grow">
        <code>{escapeInvisible(path)}</code>
        {children}
        {executable && <Badge tone="warn">Executable</Badge>}
      </span>
      <span className="small muted fixed">{bytes(size)}</span>
    </>
  );
}
