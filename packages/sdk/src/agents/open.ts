import { type AgentOptions, type InstalledAgent, openAgent } from "@metier/agents";
import { describeError, type Model } from "@metier/core";
import { type Environment, type Folders, findHome, withoutRepository } from "@metier/library";
import type { Settings } from "../config/settings.ts";

/** What it takes to start another agent. */
export interface AgentsContext extends Folders {
  readonly env: Environment;
  readonly settings: Pick<Settings, "verify" | "agentLogs">;
  model(name?: string): Model;
}

/** One of the user's agents, as the settings have it. */
export function installedAgent(
  { env, home = findHome(env), settings }: AgentsContext,
  name: string,
  options: Pick<AgentOptions, "model" | "unsandboxed">,
): Promise<InstalledAgent> {
  const { agents: commands, timeout } = settings.verify;
  const timeoutMs = timeout && timeout * 1000;
  return openAgent(name, { ...options, home: home.user, env: withoutRepository(env), commands, timeoutMs });
}

/** Metier's own model, or nothing if none is set. A model that is set wrongly is still an error. */
export function ownModel(context: Pick<AgentsContext, "model">, name?: string): Model | undefined {
  try {
    return context.model(name);
  } catch (error) {
    if (describeError(error).code === "no-model") return undefined;
    throw error;
  }
}
