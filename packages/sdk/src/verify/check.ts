import type { Verdict, VerifyFailure } from "@metier/verify";

/** The rule of `verify --check`: a skill passes if it was measured on all of its cases, here or by a record, or is unchanged, and is not to be reverted. */
export function passesCheck(result: Verdict | VerifyFailure): boolean {
  if ("error" in result || result.recommendation === "revert") return false;
  const { outcome, skipped } = result;
  return (
    outcome === "unchanged" || ((outcome === "measured" || outcome === "recorded") && skipped.length === 0)
  );
}
