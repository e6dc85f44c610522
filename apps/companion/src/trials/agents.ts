import type { Config } from "@metier/sdk";
import which from "which";

const KNOWN = { claude: "Claude Code", codex: "Codex" };

/** An agent that skills can be measured on. It is `ready` if it has a model, or is installed. */
export interface AgentOption {
  name: string;
  title: string;
  ready: boolean;
}

/** Metier, the agents that it can drive, and those of the setting `verify.agents`. */
export async function agentOptions(config: Config, path = ""): Promise<AgentOption[]> {
  const { settings } = await config.show();
  const own = new Set(settings.flatMap(({ key }) => /^verify\.agents\.(.+)\.command$/.exec(key)?.[1] ?? []));
  const known = Object.entries(KNOWN).filter(([name]) => !own.has(name));
  return [
    { name: "metier", title: "Metier", ready: settings.some(({ key, value }) => key === "model" && value) },
    ...known.map(([name, title]) => ({
      name,
      title,
      ready: Boolean(which.sync(name, { path, nothrow: true })),
    })),
    ...[...own].map((name) => ({ name, title: name, ready: true })),
  ];
}
