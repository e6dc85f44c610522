import { zValidator } from "@hono/zod-validator";
import { MetierError } from "@metier/sdk";
import * as z from "zod";

/** A skill's id travels in the query or the body, since a member's has a slash. */
export const skillId = z.object({ id: z.string().min(1) });

/** An id alone means the skill in use. These pick one that it hides, or that is removed or broken. */
export const skillChoice = skillId.extend({
  scope: z.enum(["project", "extra", "user", "bundled"]).optional(),
  at: z.string().optional(),
});

/** The most skills that one request acts on. */
export const severalIds = z
  .array(z.string().min(1))
  .min(1, "must name a skill")
  .max(200, "may name 200 skills at most");

export const ownScope = z.enum(["project", "user"]);

/** Parses a request's body or query, and gives the page's client its type. */
export function input<Target extends "json" | "query", Schema extends z.ZodType>(
  target: Target,
  schema: Schema,
) {
  return zValidator(target, schema, (result) => {
    if (result.success) return;
    const lines = result.error.issues.map(({ path, message }) => `${path.join(".")} ${message}`.trim());
    throw new MetierError("bad-request", `${lines.join("; ")}.`);
  });
}
