import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { TreeFile } from "@metier/versioning";

/** Writes files into a temporary folder. */
export async function writeTree(folder: string, files: readonly TreeFile[]): Promise<void> {
  for (const { path, bytes, executable } of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), bytes, { mode: executable ? 0o755 : 0o644 });
  }
}
