import type { Environment } from "@metier/library";

const VARIABLE = /\$\{(?:env:)?(input:[\w-]+|[A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** Fills in `${NAME}` and `${NAME:-default}`. Throws what `unset` returns for a variable that has no value. */
export function fillVariables(text: string, env: Environment, unset: (name: string) => Error): string {
  return text.replace(VARIABLE, (_, name: string, fallback?: string) => {
    const value = env[name] || (fallback ?? env[name]);
    if (value === undefined) throw unset(name);
    return value;
  });
}

/** The names of the variables that a text uses. */
export function variablesIn(text: string): string[] {
  return [...text.matchAll(VARIABLE)].flatMap(([, name]) => name ?? []);
}
