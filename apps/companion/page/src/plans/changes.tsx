import type { FileChange } from "@metier/sdk";
import type { ReactNode } from "react";
import type { Choice } from "../navigation/skill-url.ts";
import { useDiff, useHistory } from "../server/reads.ts";
import { capital } from "../text/words.ts";
import { Badge } from "../ui/badge.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Paged } from "../ui/paged.tsx";
import { Loaded } from "../ui/states.tsx";
import { Diff } from "../viewers/diff.tsx";
import { FileSummary } from "./file-summary.tsx";

const MOST_UNFOLDED = 3;
const TONES = { added: "good", changed: "plain", removed: "bad" } as const;

/** How two versions differ. With no `to` it is the disk, and with no `from` the version before. */
export function Changes({
  id,
  choice,
  from,
  to,
}: {
  id: string;
  choice?: Choice;
  from?: number;
  to?: number;
}): ReactNode {
  return (
    <Loaded query={useDiff(id, from, to, choice)}>{({ files }) => <FileChanges files={files} />}</Loaded>
  );
}

/** What a promotion would approve: the diff since the last promotion, or else the whole skill. */
export function Unpromoted({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useHistory(id)}>
      {({ versions }) => {
        const promoted = versions.findLast(({ status, removed }) => status === "promoted" && !removed);
        return <Changes id={id} from={promoted?.version ?? 0} />;
      }}
    </Loaded>
  );
}

function FileChanges({ files }: { files: FileChange[] }): ReactNode {
  if (files.length === 0) return <p className="small muted">No file changed.</p>;
  if (files.length <= MOST_UNFOLDED) return <Diff patch={files.map(({ patch }) => patch).join("")} />;
  return (
    <div className="card divided">
      <Paged items={files}>
        {(file) => (
          <Disclosure
            key={file.path}
            summary={
              <FileSummary {...file}>
                <Badge tone={TONES[file.change]}>{capital(file.change)}</Badge>
              </FileSummary>
            }
          >
            <Diff patch={file.patch} />
          </Disclosure>
        )}
      </Paged>
    </div>
  );
}
