import type { Environment } from "../shell-types.ts";

/** The variables that give git these settings, after any that `env` gives it. */
export function gitSettings(env: Environment, settings: Record<string, string>): Environment {
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const entries = Object.entries(settings);
  const variables = entries.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + entries.length) };
}
