import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { useSearchParams } from "wouter";
import { skillUrl } from "../../navigation/skill-url.ts";
import { FileSummary } from "../../plans/file-summary.tsx";
import { useFile, useFiles } from "../../server/reads.ts";
import { LinkButton } from "../../ui/button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Paged } from "../../ui/paged.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Source } from "../../viewers/diff.tsx";

/** The file that the address names comes first, and open. */
export function Files({ id, editable }: { id: string; editable: boolean }): ReactNode {
  const [params] = useSearchParams();
  const isNamed = ({ path }: { path: string }): boolean => path === params.get("file");
  return (
    <Loaded query={useFiles(id)}>
      {({ files }) => (
        <div className="card divided">
          <Paged items={files.toSorted((a, b) => Number(isNamed(b)) - Number(isNamed(a)))}>
            {(file) => (
              <Disclosure
                key={file.path}
                startsOpen={files.length === 1 || isNamed(file)}
                summary={<FileSummary {...file} />}
              >
                <Contents id={id} path={file.path} editable={editable} />
              </Disclosure>
            )}
          </Paged>
        </div>
      )}
    </Loaded>
  );
}

function Contents({ id, path, editable }: { id: string; path: string; editable: boolean }): ReactNode {
  return (
    <Loaded query={useFile(id, path)}>
      {({ text }) =>
        text === undefined ? (
          <p className="muted">This file is not UTF-8 text, so it is not shown.</p>
        ) : (
          <>
            {editable && (
              <div>
                <LinkButton icon={Pencil} href={skillUrl(id, { tab: "files", edit: path })}>
                  Edit this file
                </LinkButton>
              </div>
            )}
            <Source text={text} />
          </>
        )
      }
    </Loaded>
  );
}
