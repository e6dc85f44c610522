import { lstatSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { messageOf } from "@metier/core";

const MAX_BYTES = 8 * 1024 * 1024;
const MAX_DOCUMENT_BYTES = 64 * 1024 * 1024;
const MAX_ENTRIES = 200_000;
const DOCUMENT = /\.(pdf|docx|xlsx|pptx)$/i;
const NOT_OUTPUT = new Set([".git", "node_modules", "__pycache__", ".venv"]);

/** A file's text, or why there is none to judge. */
export type Output = { text: string } | { problem: string };

/** Reads a file that a run left. Grading is outside the sandbox, so a link that leaves the workspace is not followed. */
export async function readOutput(workspace: string, path: string): Promise<Output> {
  let bytes: Buffer;
  try {
    const real = realpathSync(join(workspace, path));
    const stats = statSync(real);
    if (!real.startsWith(realpathSync(workspace) + sep)) return { problem: "links out of the workspace" };
    if (!stats.isFile()) return { problem: "is not a regular file" };
    if (stats.size > (DOCUMENT.test(path) ? MAX_DOCUMENT_BYTES : MAX_BYTES))
      return { problem: `has ${stats.size} bytes, too many to read` };
    bytes = readFileSync(real);
  } catch {
    return { problem: "does not exist" };
  }
  const kind = DOCUMENT.exec(path)?.[1]?.toLowerCase();
  if (kind) {
    const { documentText } = await import("./documents.ts");
    return documentText(kind, bytes).then(
      (text) => ({ text }),
      (error) => ({ problem: `is not a readable ${kind} file (${bytes.length} bytes): ${messageOf(error)}` }),
    );
  }
  if (bytes.includes(0)) return { problem: `is a binary file of ${bytes.length} bytes` };
  return { text: new TextDecoder().decode(bytes) };
}

/** Notes what a workspace holds now. The result lists the files made, changed or deleted since. */
export function watchOutputs(workspace: string): () => string[] {
  const before = fileStamps(workspace);
  return () => {
    const after = fileStamps(workspace);
    return [...new Set([...after.keys(), ...before.keys()])]
      .filter((path) => before.get(path) !== after.get(path))
      .sort();
  };
}

function fileStamps(workspace: string): Map<string, string> {
  const found = new Map<string, string>();
  const folders = [""];
  for (const folder of folders) {
    if (found.size + folders.length > MAX_ENTRIES) break;
    for (const name of readdirSync(join(workspace, folder))) {
      if (NOT_OUTPUT.has(name)) continue;
      const stats = lstatSync(join(workspace, folder, name));
      if (stats.isDirectory()) folders.push(`${folder}${name}/`);
      else found.set(folder + name, `${stats.ino}:${stats.size}:${stats.mtimeMs}`);
    }
  }
  return found;
}
