import type { Verdict, VerifyFailure } from "@metier/verify";

/** The rule of `verify --check`: a skill passes if it was measured on all of its cases, or is unchanged, and is not to be reverted. */
export function passesCheck(result: Verdict | VerifyFailure): boolean {
  if ("error" in result || result.recommendation === "revert") return false;
  return result.outcome === "unchanged" || (result.outcome === "measured" && result.skipped.length === 0);
}
