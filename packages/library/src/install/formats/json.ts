import { MetierError, messageOf } from "@metier/core";
import type * as z from "zod";

/** Reads another tool's JSON file. Its faults are told without quoting it, since it is a stranger's. */
export function parseJson<T>(bytes: Uint8Array, schema: z.ZodType<T>, name: string): T {
  const text = new TextDecoder().decode(bytes);
  const refuse = (cause: string) => new MetierError("bad-source", `${name} cannot be used: ${cause}.`);
  if (/^<{7} /m.test(text)) throw refuse("it has a merge conflict. Resolve that first");
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const line = position && text.slice(0, Number(position)).split("\n").length;
    throw refuse(`it is not valid JSON${line ? `, at line ${line}` : ""}`);
  }
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw refuse(firstIssue(parsed.error));
}

export function firstIssue({ issues: [issue] }: z.ZodError): string {
  return [issue?.path.join("."), issue?.message].filter(Boolean).join(": ");
}
