import type { Advice } from "./advice.ts";
import type { CareContext } from "./context.ts";
import type { UsageSource } from "./usage.ts";

const STEPS = 3;
const DISABLED_AT_ONCE = 3;

/** What a command does, for a host that has buttons instead. */
export interface AuditAction {
  /** A `metier skill` command, or `measure`. */
  verb: string;
  ids: string[];
  /** For `improve`, where that is not the score. */
  aim?: "triggers" | "shorter";
}

/** Something worth doing, and the command that does it. */
export interface AuditStep {
  why: string;
  command: string;
  action?: AuditAction;
}

interface Advised {
  id: string;
  advice: Advice;
  reasons: string[];
  command?: string;
  action?: AuditAction;
  tokens: number;
  evidence?: { finding: string };
}

/** The command line for an action. With `agent`, whatever needs a model runs on that one. */
export function commandOf(action: readonly string[], agent?: string): string {
  const needsModel =
    action.includes("--measure") || ["draft-evals", "improve", "verify"].includes(action[0] ?? "");
  const words = ["metier", "skill", ...action, ...(agent && needsModel ? ["--agent", agent] : [])];
  // A broken skill goes by its folder's name, which can be anything.
  return words
    .map((word) => (/^[\p{L}\p{N}_./:-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
}

/** What the command with these arguments does to a skill. */
export function actionOf([verb = "", ...rest]: readonly string[], id: string): AuditAction {
  const aim = (["triggers", "shorter"] as const).find((each) => rest.includes(`--${each}`));
  return { verb: verb === "audit" ? "measure" : verb, ids: [id], ...(aim && { aim }) };
}

/** Where Metier has no model, the agent with the most sessions. */
export function agentToMeasureOn(
  { settings }: Pick<CareContext, "settings">,
  sources: readonly UsageSource[],
): string | undefined {
  if (settings.model) return undefined;
  const others = sources.filter(({ agent, sessions }) => agent !== "metier" && sessions > 0);
  return others.sort((a, b) => b.sessions - a.sessions)[0]?.agent;
}

/** The first step of each kind, the most pressing kind first, and then further ones. `skills` come the most used first. */
export function topSteps(skills: readonly Advised[]): AuditStep[] {
  const stepsFor = (some: Advised[]): AuditStep[] =>
    some.flatMap(({ id, reasons, command, action }) =>
      command ? [{ why: `${id}: ${reasons[0]}`, command, action }] : [],
    );
  const advised = (advice: Advice): Advised[] => skills.filter((skill) => skill.advice === advice);
  const isHarmful = ({ evidence }: Advised): boolean => evidence?.finding === "harm";
  const dead = advised("disable")
    .filter((skill) => !isHarmful(skill))
    .sort((a, b) => b.tokens - a.tokens);
  const unmeasured = advised("measure").filter(({ evidence }) => !evidence);
  const kinds = [
    stepsFor(skills.filter((skill) => isHarmful(skill) && skill.advice !== "mend")),
    stepsFor(advised("mend")),
    dead.length > 1 ? [disableMany(dead)] : stepsFor(dead),
    unmeasured.slice(0, 1).map(({ id, command = "", action }) => ({
      why: `Find out whether ${id}${unmeasured.length > 1 ? ` and ${unmeasured.length - 1} more help` : " helps"}.`,
      command,
      action,
    })),
    stepsFor(advised("improve").filter((skill) => !isHarmful(skill))),
    stepsFor([...advised("keep"), ...advised("measure").filter(({ evidence }) => evidence)]),
  ];
  return [...kinds.flatMap((kind) => kind.slice(0, 1)), ...kinds.flatMap((kind) => kind.slice(1))].slice(
    0,
    STEPS,
  );
}

function disableMany(dead: readonly Advised[]): AuditStep {
  const tokens = dead.reduce((sum, skill) => sum + skill.tokens, 0).toLocaleString("en");
  const largest = dead.length > DISABLED_AT_ONCE ? " Start with the largest." : "";
  const ids = dead.slice(0, DISABLED_AT_ONCE).map(({ id }) => id);
  return {
    why: `${dead.length} skills are dead weight, of about ${tokens} tokens.${largest}`,
    command: commandOf(["disable", ...ids]),
    action: { verb: "disable", ids },
  };
}
