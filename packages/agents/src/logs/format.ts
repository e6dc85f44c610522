import type { Recorder } from "../events/recorder.ts";
import type { SkillLoad } from "../events/skill-reads.ts";
import { fieldsOf } from "../files.ts";
import type { User } from "../user.ts";

/** One line of a log. Its fields are checked only where they are used, since logs run to gigabytes. */
export type Line = Readonly<Record<string, unknown>>;

/** How one agent writes its session logs. */
export interface LogFormat {
  folders(user: User): string[];
  /** The `type`s of line that it is known to write. */
  lineTypes: ReadonlySet<unknown>;
  /** What a line says about its session. `root` is the same for a session and its forks. */
  session(line: Line): { cwd: string; isSubagent: boolean; root?: string } | undefined;
  /** The loads on a line. Each has a `key` that stays the same where a forked session repeats the line. */
  loads(line: Line): (SkillLoad & { key?: string })[];
  /** Adds a line to a transcript. */
  record(line: Line, recorder: Recorder): void;
}

/** The text of a message's content, which is a string or a list of parts. */
export function textsOf(content: unknown): string[] {
  const parts: unknown[] = Array.isArray(content) ? content.map((part) => fieldsOf(part).text) : [content];
  return parts.filter((text) => typeof text === "string");
}

/** A value that is a UUID, and so cannot be the same in two sessions by chance. */
export function uuidOf(value: unknown): string | undefined {
  return typeof value === "string" && /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/.test(value)
    ? value
    : undefined;
}

/** When a line was written, as an ISO time, if it says. */
export function timeOf({ timestamp }: Line): string | undefined {
  const time = typeof timestamp === "string" ? Date.parse(timestamp) : Number.NaN;
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}
