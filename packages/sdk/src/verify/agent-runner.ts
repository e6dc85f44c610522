import type { AgentOptions, InstalledAgent } from "@metier/agents";
import type { Message } from "@metier/core";
import type { AgentRun, AgentRunner, RunningAgent } from "@metier/verify";
import { installedAgent, ownModel } from "../agents/open.ts";
import { checkShell, metierRunner, type RunnerContext } from "./runner.ts";

/** One of the user's other agents, as one that skills are measured on. Metier's own model grades, if there is one. */
export async function agentRunner(
  context: RunnerContext,
  name: string,
  choice: Pick<AgentOptions, "model" | "unsandboxed">,
): Promise<AgentRunner> {
  const agent = await installedAgent(context, name, choice);
  const own = metierRunner(context);
  return {
    agent: { name, version: agent.version, reportsLoads: agent.reportsLoads },
    model: (named) => (named === undefined ? agent.model : context.model(named)),
    grader: () => ownModel(context) ?? agent.model,
    endpointOf: (model) =>
      model === agent.model ? JSON.stringify(agent.fingerprint) : own.endpointOf?.(model),
    permissions: async ({ network = false }) => ({
      shell: agent.isSandboxed ? "sandboxed" : "unsandboxed",
      network: network || agent.alwaysHasNetwork,
    }),
    fingerprint: () => agent.fingerprint,
    start: async (run) => startRun(context, agent, run),
  };
}

function startRun(context: RunnerContext, agent: InstalledAgent, run: AgentRun): RunningAgent {
  const { workspace, skills: view, hidden, permissions, tested, maxSteps } = run;
  // Metier's bundled skills are about Metier's own tools. Other agents do not list a skill's members,
  // and Claude Code has its plugins already.
  const others = view.offered.filter(
    ({ id, parent, scope, plugin }) =>
      id !== tested.id && !parent && scope !== "bundled" && !(plugin && agent.name === "claude"),
  );
  const skills = [view.registry.get(tested.id) ?? [], others].flat();
  const shell = checkShell(context, run);
  let transcript: Message[] = [];
  return {
    async *send(prompt, signal) {
      const outcome = await agent.run({
        prompt,
        workspace,
        skills,
        hideSkill: tested.names,
        hidden,
        readable: view.roots.map(({ path }) => path),
        network: permissions.network,
        ...(maxSteps !== undefined && { maxSteps, stopOnLoad: tested.id }),
        signal,
      });
      transcript = outcome.transcript;
      run.spend(outcome.tokens, outcome.costUsd);
      // An agent that does not say what it loads gets the benefit of the doubt, and its verdict says so.
      const assumed = skills.flatMap(({ id }) => (id === tested.id ? id : []));
      for (const id of agent.reportsLoads ? outcome.loaded : assumed) yield { type: "skill", id };
      const { answer, error } = outcome;
      yield error ? { type: "end", answer, reason: "error", error } : { type: "end", answer, reason: "done" };
    },
    transcript: () => transcript,
    runCommand: (command, signal) => shell.run(command, { signal }),
    close: () => shell.close(),
  };
}
