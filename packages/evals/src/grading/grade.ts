/** Whether one check or assertion held, and what shows it. */
export interface Grade {
  criterion: string;
  by: "check" | "model";
  passed: boolean;
  evidence: string;
  /** If it fails, the run's score is 0. */
  required?: boolean;
  /** It is about using the skill, not about the work: it costs a run that misses it, and earns nothing. */
  aboutSkill?: boolean;
}

/** The share of a run's criteria that hold, from 0 to 1. */
export function scoreOf(grades: readonly Grade[]): number {
  if (grades.some(({ required, passed }) => required && !passed)) return 0;
  const counted = grades.filter(({ aboutSkill, passed }) => !(aboutSkill && passed));
  return counted.length === 0 ? 1 : counted.filter(({ passed }) => passed).length / counted.length;
}

/** Runs a shell command in a run's workspace. */
export type RunCommand = (
  command: string,
  signal: AbortSignal,
) => Promise<{ output: string; exitCode: number | null; timedOut: boolean }>;
