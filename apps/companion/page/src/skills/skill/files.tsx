import { Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useSearchParams } from "wouter";
import { skillUrl, useChoice } from "../../navigation/skill-url.ts";
import { FileSummary } from "../../plans/file-summary.tsx";
import { useFile, useFiles } from "../../server/reads.ts";
import { LinkButton } from "../../ui/button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Segments } from "../../ui/form.tsx";
import { Paged } from "../../ui/paged.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Source } from "../../viewers/diff.tsx";
import { Markdown } from "../../viewers/markdown.tsx";
import { FilePlaces } from "../../viewers/markdown-link.tsx";

const FRONTMATTER = /^\uFEFF?---\r?\n(.*?)\r?\n---\r?\n/s;
const VIEWS = [
  ["rendered", "Rendered"],
  ["source", "Source"],
] as const;

/** The file that the address names comes first, and open. */
export function Files({ id, editable }: { id: string; editable: boolean }): ReactNode {
  const [params] = useSearchParams();
  const isNamed = ({ path }: { path: string }): boolean => path === params.get("file");
  return (
    <Loaded query={useFiles(id, useChoice())}>
      {({ files }) => (
        <div className="card divided">
          <Paged items={files.toSorted((a, b) => Number(isNamed(b)) - Number(isNamed(a)))}>
            {(file) => (
              <Disclosure
                key={`${file.path} ${isNamed(file)}`}
                startsOpen={files.length === 1 || isNamed(file)}
                summary={<FileSummary {...file} />}
              >
                <Contents
                  id={id}
                  files={files.map(({ path }) => path)}
                  path={file.path}
                  editable={editable}
                />
              </Disclosure>
            )}
          </Paged>
        </div>
      )}
    </Loaded>
  );
}

function Contents({
  id,
  path,
  files,
  editable,
}: {
  id: string;
  path: string;
  files: string[];
  editable: boolean;
}): ReactNode {
  const choice = useChoice();
  const [view, setView] = useState("rendered");
  // The skill's own text has a tab of its own, so here it is shown as it is saved.
  const isReference =
    files.length > 1 && /\.(?:md|markdown)$/i.test(path) && !/^(?:skill|_index)\.md$/i.test(path);
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const places = new Map(
    files.map((file) => [
      encodeURI(relativeTo(folder, file)),
      skillUrl(id, { ...choice, tab: "files", file }),
    ]),
  );
  return (
    <Loaded query={useFile(id, path, choice)}>
      {({ text }) =>
        text === undefined ? (
          <p className="muted">This file is not UTF-8 text, so it is not shown.</p>
        ) : (
          <>
            <div className="row wrap">
              {isReference && (
                <Segments label={`View of ${path}`} options={VIEWS} value={view} onChange={setView} />
              )}
              <span className="grow" />
              {editable && (
                <LinkButton icon={Pencil} href={skillUrl(id, { ...choice, tab: "files", edit: path })}>
                  Edit this file
                </LinkButton>
              )}
            </div>
            {isReference && view === "rendered" ? (
              <FilePlaces value={places}>
                <Markdown text={text.replace(FRONTMATTER, "```yaml\n$1\n```\n")} />
              </FilePlaces>
            ) : (
              <Source text={text} />
            )}
          </>
        )
      }
    </Loaded>
  );
}

/** A file's path as a link in `folder`, which is empty or ends in a slash, would give it. */
function relativeTo(folder: string, file: string): string {
  return file.startsWith(folder)
    ? file.slice(folder.length)
    : `../${relativeTo(folder.replace(/[^/]+\/$/, ""), file)}`;
}
