import type { Agent, EvalCase } from "@metier/evals";
import type { RunningAgent } from "../runner.ts";
import type { ArmSetup } from "./arm.ts";

/** Has an agent take one case in one arm, and notes whether it loads the skill `id`. */
export function caseAgent(agent: RunningAgent, evalCase: EvalCase, id: string, arm: ArmSetup): Agent {
  let loaded = false;
  return {
    async *send(prompt, signal) {
      for await (const event of agent.send(asTyped(prompt, evalCase, id, arm), signal)) {
        if (event.type === "skill") loaded ||= event.id === arm.id;
        else yield event;
      }
    },
    transcript: () => agent.transcript(),
    loaded: () => loaded,
    skillFolders: arm.skills.roots.map(({ path }) => path),
    runCommand: agent.runCommand,
    close: () => agent.close(),
  };
}

/** What a user of this arm would type: `/id` for a skill that only a user can load, and never for one that is absent. */
function asTyped(prompt: string, { category }: EvalCase, id: string, arm: ArmSetup): string {
  const skill = arm.skills.registry.get(arm.id);
  const isNamed = prompt.trimStart().split(/\s/, 1)[0] === `/${id}`;
  const rest = prompt.trimStart().slice(id.length + 1);
  if (isNamed) return skill ? `/${skill.id}${rest}` : rest.trim() || id;
  if (!skill) return prompt;
  const needsUser = !arm.skills.offered.includes(skill) && skill.userInvocable && category === undefined;
  return needsUser ? `/skill ${skill.id} ${prompt}` : prompt;
}
