import type { Problem } from "./checks.ts";
import type { Evidence } from "./evidence.ts";
import type { Reach } from "./reach.ts";

/** Warnings about a skill that works as it is. Any other warning means that part of it is lost. */
const NOT_BROKEN = ["near-duplicate", "oversized"];

/** What to do with a skill. */
export type Advice = "keep" | "improve" | "disable" | "mend" | "measure";

/** All that is known of one skill. */
export interface Facts {
  id: string;
  reach: Reach;
  loads: number;
  /** The sessions in which it was never loaded; 0 if it was, or if there are none to go by. */
  unusedIn: number;
  isTrial: boolean;
  problems: readonly Problem[];
  /** A skill that says nearly the same, and is used at least as much. */
  doubleOf?: string;
  evidence?: Evidence;
  /** What leads a trial that has shown a gain to a promotion on a verdict. The audit's own evidence may be none. */
  nextStep: "draft-evals" | "verify" | "promote";
}

/** Whether a problem keeps a skill, or a part of it, from working. */
export function isFault(problem: Problem): boolean {
  return isFlaw(problem) && !NOT_BROKEN.includes(problem.code);
}

/** What Metier's agent lacks, such as web search, is nothing wrong with the skill. Of two that say the same, one is to go. */
function isFlaw({ severity, code, sameText }: Problem): boolean {
  return severity !== "info" && code !== "shadowed" && !code.startsWith("needs-") && !sameText;
}

/** The advice on one skill, its reasons, and the arguments of the `metier skill` command that acts on it. */
export function advise(facts: Facts): { advice: Advice; reasons: string[]; action?: string[] } {
  const { id, reach, loads, unusedIn, problems, doubleOf, evidence } = facts;
  const use = loads > 0 ? [`Loaded ${loads === 1 ? "once" : `${loads} times`}.`] : [];
  const unused = `Never loaded, in ${unusedIn} session${unusedIn === 1 ? "" : "s"}.`;
  const answer = (advice: Advice, reason: string, ...action: string[]): ReturnType<typeof advise> => ({
    advice,
    reasons: [
      ...new Set([reason, ...(evidence ? [evidence.summary] : []), ...(unusedIn > 0 ? [unused] : use)]),
    ],
    ...(action.length > 0 && { action }),
  });

  if (reach === "disabled") return answer("keep", "It is disabled already.");
  const fault = problems.find(isFault);
  if (fault) return answer("mend", fault.message, "doctor", id);
  if (evidence) {
    const { finding, againstAbsence, summary: found } = evidence;
    if (finding === "harm")
      return againstAbsence
        ? answer("disable", found, "disable", id)
        : answer("improve", found, "revert", id);
    if (finding === "no-gain" && againstAbsence) return answer("disable", found, "disable", id);
    if (finding === "not-loaded")
      return answer("improve", "Make its description say when to use it.", "improve", id, "--triggers");
    if (finding === "no-gain" || finding === "all-fail") return answer("improve", found, "improve", id);
    if (finding === "gain") return answer("keep", found, ...(facts.isTrial ? [facts.nextStep, id] : []));
  }
  if (doubleOf) return answer("disable", `It says nearly the same as ${doubleOf}.`, "disable", id);
  // A trial is too new to be dead weight, and a skill that only a user can load costs nothing meanwhile.
  if (unusedIn > 0 && !facts.isTrial)
    return reach === "user-only"
      ? answer("keep", "It costs nothing until it is asked for.")
      : answer("disable", unused, "disable", id);
  const flaw = problems.find(isFlaw);
  if (flaw?.code === "oversized" && evidence)
    return answer("improve", flaw.message, "improve", id, "--shorter");
  if (flaw) return answer("improve", flaw.message, "doctor", id);
  if (evidence?.finding === "too-little")
    return answer("measure", "More cases would settle it.", "draft-evals", id);
  return answer("measure", "Nothing shows yet whether it helps.", "audit", "--measure");
}
