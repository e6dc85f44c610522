import { stat } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Message } from "@metier/core";
import { Recorder } from "../events/recorder.ts";
import type { SkillLoad } from "../events/skill-reads.ts";
import { entriesOf, fieldsOf } from "../files.ts";
import type { User } from "../user.ts";
import { readCache, writeCache } from "./cache.ts";
import { claudeLogs } from "./claude.ts";
import { codexLogs } from "./codex.ts";
import { timeOf } from "./format.ts";
import { readJsonLines } from "./lines.ts";
import { type ScannedLog, scanLog } from "./scan.ts";

const FORMATS = { claude: claudeLogs, codex: codexLogs };

/** An agent whose session logs can be read. */
export type LoggingAgent = "claude" | "codex";

/** One session log, and the skills that were loaded in it. */
export interface SessionLog {
  agent: LoggingAgent;
  id: string;
  /** The id of the session that this one is a fork of, else its own. */
  origin: string;
  path: string;
  /** The folder that the session ran in. */
  cwd?: string;
  /** A sub-agent's log is part of another session. */
  isSubagent: boolean;
  startedAt: string;
  updatedAt: string;
  /** Without those that a fork took over from an older session. */
  loads: (SkillLoad & { at: string })[];
  /** Lines that are of an unknown kind, cut short, or over 16 MB. */
  skippedLines: number;
}

/** Whose logs to read. */
export interface LogOptions extends User {
  /** Both by default. */
  agents?: readonly LoggingAgent[];
  /** A folder in which to note how far each log has been read, so that the next pass reads only what is new. */
  cache?: string;
  signal?: AbortSignal;
}

/** Reads the agents' session logs where they are, oldest first. `unreadable` lists those that could not be opened. */
export async function readLogs(
  options: LogOptions,
): Promise<{ logs: SessionLog[]; unreadable: Pick<SessionLog, "agent" | "path">[]; bytesRead: number }> {
  const found: Awaited<ReturnType<typeof readLogs>> = { logs: [], unreadable: [], bytesRead: 0 };
  for (const agent of options.agents ?? (["claude", "codex"] as const)) {
    const cacheFile = options.cache && join(options.cache, `${agent}-logs.json`);
    const earlier = cacheFile ? readCache(cacheFile) : {};
    const scanned: Record<string, ScannedLog> = {};
    for (const path of FORMATS[agent].folders(options).flatMap(logsIn)) {
      options.signal?.throwIfAborted();
      try {
        const { log, bytesRead } = await scanLog(path, FORMATS[agent], earlier[path]);
        scanned[path] = log;
        found.bytesRead += bytesRead;
      } catch {
        found.unreadable.push({ agent, path });
      }
    }
    const hasChanged = Object.keys({ ...earlier, ...scanned }).some(
      (path) => earlier[path] !== scanned[path],
    );
    if (cacheFile && hasChanged) await writeCache(cacheFile, scanned);
    found.logs = found.logs.concat(sessionLogs(agent, scanned));
  }
  return found;
}

/** A session's messages, less what the agent wrote in the user's name, and each load with the request that led to it. */
export async function readSession({ agent, path }: Pick<SessionLog, "agent" | "path">): Promise<{
  entries: { message: Message; at: string }[];
  loads: (SkillLoad & { request: string })[];
}> {
  const recorder = new Recorder();
  const entries: { message: Message; at: string }[] = [];
  let at = (await stat(path)).mtime.toISOString();
  await readJsonLines(path, 0, (value) => {
    const line = fieldsOf(value);
    FORMATS[agent].record(line, recorder);
    at = timeOf(line) ?? at;
    for (const message of recorder.messages.slice(entries.length)) entries.push({ message, at });
  });
  return { entries, loads: recorder.loads };
}

function logsIn(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return logsIn(path);
    return entry.name.endsWith(".jsonl") && (entry.isFile() || entry.isSymbolicLink()) ? [path] : [];
  });
}

function sessionLogs(agent: LoggingAgent, scanned: Record<string, ScannedLog>): SessionLog[] {
  const [firstSeenIn, origins] = [new Map<string, string>(), new Map<string, string>()];
  return Object.entries(scanned)
    .sort(([, a], [, b]) => a.created - b.created || a.modified - b.modified)
    .map(([path, { session, startedAt, modified, loads, skipped, isCutShort }]) => {
      for (const { key } of loads) if (key && !firstSeenIn.has(key)) firstSeenIn.set(key, path);
      const updatedAt = new Date(modified).toISOString();
      const id = basename(path, ".jsonl").replace(/^rollout-[\d-]+T\d\d-\d\d-\d\d-/, "");
      const root = session?.root ?? path;
      if (!origins.has(root)) origins.set(root, id);
      return {
        agent,
        id,
        origin: origins.get(root) ?? id,
        path,
        cwd: session?.cwd,
        isSubagent: session?.isSubagent ?? false,
        startedAt: startedAt ?? updatedAt,
        updatedAt,
        loads: loads.flatMap(({ key, ...load }) => (!key || firstSeenIn.get(key) === path ? [load] : [])),
        skippedLines: skipped + Number(isCutShort),
      };
    });
}
