import type { Environment, ShellOptions } from "../shell-types.ts";

const SECRET_NAME =
  /(?:^|_)(?:(?:API|ACCESS|PRIVATE)?KEY|PAT|PASS|PWD(?<=_PWD)|AUTH)(?:_|$)|TOKEN(?!IZER)|SECRET|PASSW|CREDENTIAL/i;
// Git fails if one of a numbered set is missing, and the names of its settings are no secret.
const HARMLESS_NAME = /^GIT_CONFIG_KEY_\d+$/;
const PASSWORD_IN_URL = /:\/\/[^/\s:@]*:[^/\s@]+@/;
// Local servers take stand-in keys such as "ollama", which other variables hold by chance.
const SHORTEST_REAL_KEY = 12;
const UNATTENDED = {
  PAGER: "cat",
  GIT_PAGER: "cat",
  GIT_EDITOR: "true",
  GIT_TERMINAL_PROMPT: "0",
  NO_COLOR: "1",
};

/** Commands' environments. `outside` the sandbox lacks the models' keys; `inside` also lacks the `withheld` secrets. */
export function environments({ env, secretNames, sandbox }: ShellOptions): {
  outside: Environment;
  inside: Environment;
  withheld: string[];
} {
  const keys = secretNames
    .map((name) => env[name]?.trim() ?? "")
    .filter((key) => key.length >= SHORTEST_REAL_KEY);
  const keyless = Object.entries(env).filter(
    ([name, value]) => !secretNames.includes(name) && !keys.some((key) => value?.includes(key)),
  );
  const withheld = keyless
    .filter(([name, value]) => looksSecret(name, value) && !sandbox?.env?.includes(name))
    .map(([name]) => name);
  return {
    outside: { ...Object.fromEntries(keyless), ...UNATTENDED },
    inside: { ...Object.fromEntries(keyless.filter(([name]) => !withheld.includes(name))), ...UNATTENDED },
    withheld,
  };
}

function looksSecret(name: string, value = ""): boolean {
  return (SECRET_NAME.test(name) && !HARMLESS_NAME.test(name)) || PASSWORD_IN_URL.test(value);
}
