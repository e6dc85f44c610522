import { createHash } from "node:crypto";
import type { Verdict } from "../types.ts";

/** A hash of all on disk that a measured verdict depends on. When it changes, the verdict is stale. */
export function stalenessHash({ skill, family, suite }: Omit<Verdict["digests"], "baseline">): string {
  return shortHash(skill, family, suite);
}

/** A short hash of any plain data. */
export function shortHash(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}
