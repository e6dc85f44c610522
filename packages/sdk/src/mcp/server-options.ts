import type { Environment } from "@metier/library";
import type { McpServerOptions } from "@metier/mcp";
import { keyNames } from "../config/models.ts";
import type { McpServerSettings } from "../config/settings.ts";
import { fillVariables } from "../config/variables.ts";
import type { ClientContext } from "./context.ts";

// Local servers take stand-in keys such as "ollama", which other variables hold by chance.
const SHORTEST_REAL_KEY = 12;

/** A server's settings with `${NAME}` and `${NAME:-default}` filled in. Throws, with a clause that says why, if they cannot work. */
export function serverOptions(context: ClientContext, settings: McpServerSettings): McpServerOptions {
  const { command, args = [], env = {}, cwd = context.cwd, url, headers = {}, safeTools, timeout } = settings;
  const variables: Environment = {
    workspaceFolder: context.projectRoot,
    userHome: context.home?.user,
    ...context.env,
  };
  const unset = (name: string): Error => new Error(`its settings use the variable ${name}, which is not set`);
  const fill = (text: string): string => fillVariables(text, variables, unset);
  const fillAll = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(value)]));
  const fillPath = (text: string): string => fill(text).replace(/^~(?=\/)/, () => context.home?.user ?? "~");

  if (settings.type === "sse")
    throw new Error("the older SSE transport is not spoken; use its streamable HTTP address");
  if (url && !command) return { url: fill(url), headers: fillAll(headers), safeTools, timeout };
  if (url || !command) throw new Error('give it either a "command" or a "url"');
  return {
    command: fillPath(command),
    args: args.map(fillPath),
    env: { ...withoutModelKeys(context), ...fillAll(env) },
    cwd,
    safeTools,
    timeout,
  };
}

function withoutModelKeys({ env, settings }: ClientContext): Environment {
  const names = keyNames(settings);
  const keys = names.map((name) => env[name]?.trim() ?? "").filter((key) => key.length >= SHORTEST_REAL_KEY);
  return Object.fromEntries(
    Object.entries(env).filter(
      ([name, value]) => !names.includes(name) && !keys.some((key) => value?.includes(key)),
    ),
  );
}
