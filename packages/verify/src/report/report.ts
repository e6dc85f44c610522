import { sep } from "node:path";
import type { RunRecord } from "@metier/evals";
import type { Folders } from "@metier/library";
import { maskData } from "@metier/skills";
import type { ReportFormat } from "../types.ts";
import { readTranscripts } from "../verdicts/read.ts";
import type { Verdicts } from "../verdicts/storage.ts";
import { htmlReport } from "./html.ts";
import { markdownReport } from "./markdown.ts";
import type { Result } from "./outline.ts";

/** Results as a document for other people: credentials are masked, and paths start at the project or at `~`. */
export function reportOn(
  results: readonly Result[],
  format: ReportFormat,
  folders: Folders,
  store: Verdicts | undefined,
): string {
  if (format === "markdown") return markdownReport(shareable(results, folders));
  const transcriptsOf = (result: Result): RunRecord[][] =>
    "error" in result ? [] : result.cases.map(({ id }) => readTranscripts(store, result.verdictId, id));
  return htmlReport(
    results.map((result) => shareable({ result, transcripts: transcriptsOf(result) }, folders)),
  );
}

function shareable<Data>(data: Data, { projectRoot, home }: Folders): Data {
  const shorten = (text: string): string => {
    const inProject = text.replaceAll(projectRoot + sep, "");
    return home?.user ? inProject.replaceAll(home.user + sep, `~${sep}`) : inProject;
  };
  return maskData(
    JSON.parse(JSON.stringify(data, (_, value) => (typeof value === "string" ? shorten(value) : value))),
  );
}
