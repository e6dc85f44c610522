import { mkdir, realpath, rm, writeFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { MetierError } from "@metier/core";
import type { EvalCase, InputFile } from "../cases/case.ts";

const LISTED_INPUTS = 20;

/** Writes a case's inputs, never through a link that the copy of a repository brought along. */
export async function writeInputs(workspace: string, files: readonly InputFile[]): Promise<void> {
  for (const { path, bytes, executable } of files) {
    let folder = workspace;
    for (const part of dirname(path).split("/")) {
      await mkdir(join(folder, part), { recursive: true });
      folder = await realpath(join(folder, part));
      if (!(folder + sep).startsWith(workspace + sep))
        throw new MetierError(
          "broken-evals",
          `The input "${path}" would land outside the workspace. Rename it.`,
        );
    }
    await rm(join(workspace, path), { force: true });
    await writeFile(join(workspace, path), bytes, { mode: executable ? 0o755 : 0o644 });
  }
}

/** A case's prompt, with the inputs that it does not itself name. */
export function promptOf({ prompt, files }: EvalCase): string {
  const unnamed = files.map(({ path }) => path).filter((path) => !prompt.includes(path));
  if (unnamed.length === 0) return prompt;
  const more = unnamed.length > LISTED_INPUTS ? ", and more" : "";
  return `${prompt}\n\nFiles in the working folder: ${unnamed.slice(0, LISTED_INPUTS).join(", ")}${more}`;
}
