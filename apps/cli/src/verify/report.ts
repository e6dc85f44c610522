import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { describeError, type Runtime, type Verdict, type VerifyFailure } from "@metier/sdk";
import { printNote, printWarning } from "../terminal/output.ts";

/** The `--report` flag. */
export const REPORT = [
  "--report <file>",
  "also write Markdown or, to a .html file, a page with the transcripts",
] as const;

/** Writes the file that `--report` names, if any. A failure is a warning and exit 1, as the results are out by then. */
export async function saveReport(
  runtime: Runtime,
  results: readonly (Verdict | VerifyFailure)[],
  { report: path }: { report?: string },
): Promise<void> {
  if (path === undefined) return;
  const text = await runtime.verifier.report(results, /\.html?$/i.test(path) ? "html" : "markdown");
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
    printNote(`The report is in ${path}.`);
  } catch (error) {
    printWarning(
      `The report could not be written to ${path}: ${describeError(error).message}. Verdicts are kept, so asking again runs nothing.`,
    );
    process.exitCode = 1;
  }
}
