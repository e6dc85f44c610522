import { randomUUID } from "node:crypto";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import { readData } from "../files.ts";
import { type ScannedLog, scannedLog } from "./scan.ts";

/** Raise it when the readers learn to find something new, so that old logs are read again. */
const VERSION = 1;
const cacheSchema = z.object({ v: z.literal(VERSION), logs: z.record(z.string(), scannedLog) });

/** What an earlier pass found, by path. Nothing, if the file is missing, damaged or of another version. */
export function readCache(file: string): Record<string, ScannedLog> {
  return readData(file, cacheSchema)?.logs ?? {};
}

/** Saves a pass. If it cannot, the next pass only takes longer. */
export async function writeCache(file: string, logs: Record<string, ScannedLog>): Promise<void> {
  const draft = `${file}.${randomUUID()}`;
  try {
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFile(draft, JSON.stringify({ v: VERSION, logs }), { mode: 0o600 });
    await rename(draft, file);
  } catch {
    await rm(draft, { force: true }).catch(() => {});
  }
}
