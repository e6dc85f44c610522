import { readSession } from "@metier/agents";
import { clipMiddle, MetierError, type Model } from "@metier/core";
import { maskCredentials, type Skill } from "@metier/skills";
import type { DraftOptions } from "@metier/verify";
import { agentLogs, type LogsContext, skillMatcher } from "./logs.ts";
import { type AgentsContext, installedAgent, ownModel } from "./open.ts";

const MAX_REQUESTS = 20;
const MAX_REQUEST_LENGTH = 2000;

/** Who drafts a skill's cases: the agent that is named, else Metier's model, else the agent whose logs are read. */
export async function drafterFor(
  context: AgentsContext & LogsContext,
  skill: Skill,
  { agent, model, from, unsandboxed, signal }: DraftOptions,
): Promise<{ model: Model; requests?: string[] }> {
  const requests = from === undefined ? undefined : await requestsFor(context, skill, from, signal);
  const name = agent ?? (from && !ownModel(context, model) ? from : "metier");
  if (name === "metier") return { model: context.model(model), requests };
  // With no tools it needs no sandbox, but nothing shows that a command of the user's has none.
  const hasNoTools = !context.settings.verify.agents?.[name];
  const drafter = await installedAgent(context, name, { model, unsandboxed: unsandboxed || hasNoTools });
  return { model: drafter.model, requests };
}

/** The latest requests that made an agent load a skill, with secrets masked. */
async function requestsFor(
  context: LogsContext,
  skill: Skill,
  agent: string,
  signal: AbortSignal | undefined,
): Promise<string[]> {
  if (agent !== "claude" && agent !== "codex")
    throw new MetierError("bad-option", `Metier reads the logs of claude and codex, not of "${agent}".`);
  const { logs } = await agentLogs(context, { agents: [agent], signal });
  const skillOf = skillMatcher([skill], context);
  const requests = new Set<string>();
  for (const log of logs.toReversed()) {
    if (requests.size >= MAX_REQUESTS) break;
    if (log.isSubagent || !log.loads.some((load) => skillOf(load, log))) continue;
    for (const load of (await readSession(log)).loads.toReversed())
      if (skillOf(load, log) && load.request.trim())
        requests.add(clipMiddle(maskCredentials(load.request.trim()), MAX_REQUEST_LENGTH));
  }
  if (requests.size > 0) return [...requests].slice(0, MAX_REQUESTS);
  throw new MetierError(
    "no-requests",
    `No request in the logs of ${agent} loaded ${skill.id}. Leave out --from to draft from the skill alone.`,
  );
}
