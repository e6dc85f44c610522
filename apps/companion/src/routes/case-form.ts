import type { CaseForm } from "@metier/sdk";
import * as z from "zod";

const at = z
  .array(z.union([z.string(), z.int()]))
  .readonly()
  .optional();
const text = z.string().optional();

/** A case as the page's form sends it. */
export const caseForm = z.object({
  at,
  prompt: z.string(),
  expected: text,
  criteria: z.array(
    z.object({
      at,
      kind: z.enum(["assertion", "contains", "notContains", "matches", "notMatches", "command"]),
      text: z.string(),
      file: text,
      flags: text,
      required: z.boolean().optional(),
    }),
  ),
  files: z.array(z.object({ at, path: z.string(), content: text })),
  load: z.enum(["either", "must", "must-not"]).optional(),
  inRepository: z.boolean(),
  modelWritten: z.boolean(),
}) satisfies z.ZodType<CaseForm>;
