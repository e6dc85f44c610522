import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  statSync,
} from "node:fs";
import { open, readdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type * as z from "zod";
import { MetierError, messageOf } from "../error.ts";
import {
  entrySchema,
  SESSION_FORMAT,
  type SessionEntry,
  type SessionStore,
  type SessionSummary,
} from "./entry.ts";
import { takeLock } from "./lock-file.ts";

const SESSION_ID = /^[\w-]+$/;
const HEADER_BYTES = 8_192;

/** Keeps each session as one append-only JSONL file, readable by its owner alone. */
export function fileSessionStore(
  folder: string,
  warn: (message: string, code: string) => void = () => {},
): SessionStore {
  const fileOf = (id: string) => {
    if (SESSION_ID.test(id)) return join(folder, `${id}.jsonl`);
    throw new MetierError("unknown-session", `"${id}" is not a session's id.`);
  };
  return {
    async append(id, entry) {
      writing(fileOf(id), (file) => appendLine(file, JSON.stringify(entry)));
    },
    lock(id) {
      const release = writing(`${fileOf(id)}.lock`, takeLock);
      return { size: () => statSync(fileOf(id), { throwIfNoEntry: false })?.size ?? 0, release };
    },
    async read(id) {
      const file = fileOf(id);
      if (!existsSync(file)) return [];
      const schema = entrySchema();
      const lines = (await readFile(file, "utf8")).split("\n");
      return lines.flatMap((line, index) => {
        const entry = parseLine(schema, line);
        if (entry?.type === "session" && entry.v > SESSION_FORMAT) {
          throw new MetierError("newer-format", `${file} was written by a newer Metier. Upgrade to open it.`);
        }
        if (!entry && line.trim())
          warn(`${file}:${index + 1} was cut short or damaged, and is left out.`, "damaged-session");
        return entry ?? [];
      });
    },
    async list() {
      const schema = entrySchema();
      const summaries: SessionSummary[] = [];
      for (const name of existsSync(folder) ? await readdir(folder) : []) {
        if (!name.endsWith(".jsonl")) continue;
        try {
          const summary = await readSummary(schema, join(folder, name));
          if (summary) summaries.push(summary);
        } catch (error) {
          warn(`A session is left out: ${messageOf(error)}`, "unreadable-session");
        }
      }
      return summaries.sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
    },
  };
}

function writing<T>(file: string, write: (file: string) => T): T {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    return write(file);
  } catch (cause) {
    if (cause instanceof MetierError) throw cause;
    throw new MetierError("unsaved-session", `The session cannot be saved in ${file}: ${messageOf(cause)}`, {
      cause,
    });
  }
}

// A killed process can leave half a line, which must not swallow the next one.
function appendLine(file: string, line: string): void {
  const descriptor = openSync(file, "a+", 0o600);
  try {
    const { size } = fstatSync(descriptor);
    const last = Buffer.from("\n");
    if (size > 0) readSync(descriptor, last, 0, 1, size - 1);
    appendFileSync(descriptor, `${last.toString() === "\n" ? "" : "\n"}${line}\n`);
  } finally {
    closeSync(descriptor);
  }
}

function parseLine(schema: z.ZodType<SessionEntry>, line: string): SessionEntry | undefined {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

async function readSummary(
  schema: z.ZodType<SessionEntry>,
  file: string,
): Promise<SessionSummary | undefined> {
  const handle = await open(file);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(HEADER_BYTES));
    // Another process may have made the file and not yet written to it.
    if (bytesRead === 0) return undefined;
    const entry = parseLine(schema, buffer.toString("utf8", 0, bytesRead).split("\n")[0] ?? "");
    if (entry?.type !== "session") throw new Error(`${file}:1 is damaged. Mend or delete that file.`);
    const { type: _type, v: _v, ...header } = entry;
    return { ...header, updatedAt: (await handle.stat()).mtime.toISOString() };
  } finally {
    await handle.close();
  }
}
