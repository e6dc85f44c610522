import type { Verdict, Verifier } from "@metier/sdk";
import { inTheApp } from "../remedies.ts";

/** The newest verdict on each model that holds for what is on disk. Where none does, the latest stale one. */
export async function verdictsToShow(
  verifier: Verifier,
  id: string,
): Promise<(Verdict & { stale: boolean })[]> {
  const marks = await verifier.verdicts(id);
  const fresh = marks.filter(({ stale }) => !stale);
  const newest = fresh.filter((mark) => fresh.find(({ model }) => model === mark.model) === mark);
  return Promise.all(
    (newest.length > 0 ? newest : marks.slice(0, 1)).map(async ({ verdictId, stale }) => ({
      ...(await verifier.verdict(verdictId)),
      stale,
    })),
  );
}

/** A result whose advice names the controls on the screen. */
export function withAppRemedies<
  Result extends Pick<Verdict, "reasons" | "warnings"> & Partial<Pick<Verdict, "skipped">>,
>(result: Result): Result {
  return {
    ...result,
    reasons: result.reasons.map((reason) => inTheApp(reason)),
    warnings: result.warnings.map((warning) => inTheApp(warning)),
    skipped: result.skipped?.map(({ id, reason }) => ({ id, reason: inTheApp(reason) })),
  };
}
