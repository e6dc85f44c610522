import { createHash } from "node:crypto";
import { open, stat } from "node:fs/promises";
import { z } from "zod";
import { fieldsOf } from "../files.ts";
import { type LogFormat, timeOf } from "./format.ts";
import { readJsonLines } from "./lines.ts";

const TAIL_BYTES = 512;

/** What is known of one log, up to byte `end`. It holds none of a session's words. */
export const scannedLog = z.object({
  size: z.number(),
  created: z.number(),
  modified: z.number(),
  end: z.number(),
  /** A hash of the bytes before `end`, which tells a log that grew from one that was written anew. */
  tail: z.string(),
  session: z.object({ cwd: z.string(), isSubagent: z.boolean(), root: z.string().optional() }).optional(),
  startedAt: z.string().optional(),
  skipped: z.number(),
  isCutShort: z.boolean(),
  loads: z.array(
    z.object({
      name: z.string(),
      path: z.string().optional(),
      byUser: z.boolean().optional(),
      key: z.string().optional(),
      at: z.string(),
    }),
  ),
});
export type ScannedLog = z.infer<typeof scannedLog>;

/** Reads what a log has gained since `earlier`, and returns `earlier` itself if that is nothing. */
export async function scanLog(
  path: string,
  format: LogFormat,
  earlier: ScannedLog | undefined,
): Promise<{ log: ScannedLog; bytesRead: number }> {
  const { size, birthtimeMs: created, mtimeMs: modified } = await stat(path);
  if (earlier?.size === size && earlier.modified === modified) return { log: earlier, bytesRead: 0 };
  const hasGrown = earlier && size > earlier.size && (await tailOf(path, earlier.end)) === earlier.tail;
  const known = hasGrown ? earlier : undefined;
  let { session, startedAt, skipped = 0 } = known ?? {};
  const loads = [...(known?.loads ?? [])];
  const start = known?.end ?? 0;
  const { end, isCutShort } = await readJsonLines(path, start, (value) => {
    const line = fieldsOf(value);
    if (!format.lineTypes.has(line.type)) {
      skipped++;
      return;
    }
    session ??= format.session(line);
    startedAt ??= timeOf(line);
    // A copy of each string, since a slice would keep its whole line in memory.
    for (const load of format.loads(line))
      loads.push(structuredClone({ ...load, at: timeOf(line) ?? new Date(modified).toISOString() }));
  });
  const tail = await tailOf(path, end);
  return {
    log: { size, created, modified, end, tail, session, startedAt, skipped, isCutShort, loads },
    bytesRead: size - start,
  };
}

async function tailOf(path: string, end: number): Promise<string> {
  const length = Math.min(end, TAIL_BYTES);
  const file = await open(path);
  const { buffer } = await file
    .read(Buffer.alloc(length), 0, length, end - length)
    .finally(() => file.close());
  return createHash("sha256").update(buffer).digest("base64url").slice(0, 16);
}
