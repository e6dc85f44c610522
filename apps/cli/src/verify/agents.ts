import { type AgentChoice, describeError, MetierError, type Verdict, type VerifyFailure } from "@metier/sdk";
import { blameFlags } from "../command.ts";
import { color } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { thousands } from "../terminal/text.ts";
import { percent, points } from "./figures.ts";
import { PAINT, renderResults } from "./render.ts";

/** The `--agent` flag. */
export const AGENT = [
  "--agent <name>",
  "metier, claude, codex, or one from the setting verify.agents",
] as const;

/** Each model on each agent. One written as `<agent>:<model>` is for that agent alone. */
export function choicesOf(agents: string[] = ["metier"], models: string[] = []): AgentChoice[] {
  const names = [...new Set(agents)];
  const ownerOf = (model: string): string | undefined => names.find((name) => model.startsWith(`${name}:`));
  return names.flatMap((agent) => {
    const own = models.flatMap((model) => {
      const owner = ownerOf(model);
      return owner === undefined ? model : owner === agent ? model.slice(agent.length + 1) : [];
    });
    return own.length > 0 ? [...new Set(own)].map((model) => ({ agent, model })) : [{ agent }];
  });
}

/** The model of a command's runtime. Another agent's model means nothing to Metier's providers. */
export function runtimeModel({ agent = "metier", model }: AgentChoice): string | undefined {
  return agent === "metier" ? model : undefined;
}

/** As `blameFlags`. Where no model is set, it adds that the user's own agent will do. */
export function blameSetup(error: unknown): never {
  const { code, message } = describeError(error);
  if (code !== "no-model") blameFlags(error);
  throw new MetierError(
    code,
    `${message}\nOr use the agent that you have, with no key: add --agent claude, or --agent codex.`,
  );
}

/** Verdicts from several agents or models: the reasons for each, and then one table. */
export function renderAcross(results: readonly (Verdict | VerifyFailure)[]): string[] {
  const labelled = results.map((result) => ({
    ...result,
    id: `${result.id} on ${result.model ?? result.agent}`,
  }));
  const heading = ["skill", "agent", "model", "gain", "loads", "tokens a run", "verdict"];
  return results.length === 0 ? [] : [...renderResults(labelled), "", ...table(results.map(rowOf), heading)];
}

function rowOf(result: Verdict | VerifyFailure): string[] {
  const { id, agent = "", model } = result;
  const version = "error" in result ? "" : (result.agentVersion ?? "");
  const names = [id, `${agent} ${version}`, model?.replace(`${agent}:`, "") ?? ""];
  if ("error" in result) return [...names, "", "", "", color.red("no verdict")];
  const { outcome, gain, baseline, candidate, recommendation } = result;
  const figures = [
    `${points(gain.mean)} (${points(gain.low)} to ${points(gain.high)})`,
    percent(candidate.loadRate),
    [baseline, candidate].map(({ tokens, runs }) => thousands(tokens / (runs || 1))).join(" → "),
  ];
  return [
    ...names,
    ...(outcome === "measured" ? figures : ["", "", ""]),
    PAINT[recommendation](recommendation),
  ];
}
