import type { Overview, SessionEvent, SkillEvent } from "@metier/sdk";
import { plural, shortPath } from "./text.ts";

/** One line that counts the skills which the model cannot use, or nothing if there are none. */
export function problemsLine({ problems }: Overview): string | undefined {
  const [first] = problems;
  if (!first) return undefined;
  if (problems.length === 1)
    return `${shortPath(first.path)}${first.line ? `:${first.line}` : ""}: ${first.message}`;
  const shadowed = problems.filter(({ code }) => code === "shadowed").length;
  const counts = [
    problems.length > shadowed && `${plural(problems.length - shadowed, "file")} not loaded`,
    shadowed > 0 && `${plural(shadowed, "skill")} shadowed`,
  ];
  return `${counts.filter(Boolean).join(", ")}. See why with: metier skill doctor`;
}

/** The line that shows a skill being loaded. */
export function skillLine({ id, trial, page, pages, allowedTools }: SkillEvent): string {
  const notes = [
    trial && "trial",
    pages > 1 && `page ${page} of ${pages}`,
    allowedTools.length > 0 && `asks for ${allowedTools.join(", ")}; grants nothing`,
  ].filter(Boolean);
  return `Loaded skill ${id}${notes.length ? ` (${notes.join("; ")})` : ""}`;
}

/** Why a request is sent again, and when. */
export function retryLine({ reason, delayMs }: Extract<SessionEvent, { type: "retry" }>): string {
  return `${reason} Trying again in ${Math.ceil(delayMs / 1000)} s.`;
}
