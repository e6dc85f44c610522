import type { Against, SkillSummary } from "@metier/sdk";
import { shortPath } from "../terminal/text.ts";

/** A rate from 0 to 1, as "67%". */
export function percent(rate: number): string {
  return `${Math.round(rate * 100)}%`;
}

/** A difference of rates in points, with its sign. */
export function points(gain: number): string {
  const rounded = Math.round(gain * 100);
  return `${rounded > 0 ? "+" : ""}${rounded}`;
}

/** Milliseconds as "2.5 s". */
export function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(1)} s`;
}

/** The baseline, in words. */
export function baselineName(against: Against): string {
  if (against.kind === "version") return `version ${against.version}`;
  if (against.kind === "shadowed") return `${shortPath(against.path)}, which it shadows`;
  return against.kind === "ref" ? `its content at ${against.ref}` : "the library without it";
}

/** What to add to a verdict's recommendation: its model, its rule if that is no longer today's, and whether it is a record. */
export function verdictOrigin({ model, rule, recorded }: NonNullable<SkillSummary["verdict"]>): string {
  return `${model ? ` on ${model}` : ""}${rule === "pass-rate" ? " by the earlier pass-rate rule" : ""}${recorded ? ", as recorded" : ""}`;
}
