import * as z from "zod";
import type { Display, Incident, Preview } from "../model/message.ts";

const LONGEST_BLOCK = 100_000;

/** A preview that is small enough to save. A block goes whole, since half a credential would get past masking. */
export function savedPreview({ summary, blocks }: Preview): Preview {
  const note = { kind: "text", text: "This part was too long to keep." } as const;
  return { summary, blocks: blocks?.map((block) => (block.text.length > LONGEST_BLOCK ? note : block)) };
}

/** A display that cannot be read is dropped, and its message is kept. */
export function displaySchema(): z.ZodType<Display | undefined> {
  const block = z.object({ kind: z.enum(["command", "diff", "text", "warning"]), text: z.string() });
  const preview = z.object({ summary: z.string(), blocks: z.array(block).optional() });
  return z.object({ typed: z.string(), preview, denied: z.boolean() }).partial().optional().catch(undefined);
}

export function incidentSchema(): z.ZodType<Incident> {
  const text = z.string();
  return z.discriminatedUnion("kind", [
    z.object({ kind: z.literal("stopped") }),
    z.object({ kind: z.literal("error"), code: text, message: text, partial: text.optional() }),
    z.object({ kind: z.literal("compaction") }),
    z.object({ kind: z.literal("undo"), restored: z.array(text) }),
  ]);
}
