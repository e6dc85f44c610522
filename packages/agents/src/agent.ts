import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { MetierError, type Model } from "@metier/core";
import { withTemporaryFolder } from "@metier/evals";
import { programRunner } from "@metier/tools";
import { claudeDriver } from "./drivers/claude.ts";
import { codexDriver } from "./drivers/codex.ts";
import { type CommandAgent, commandDriver } from "./drivers/command.ts";
import type { Driver } from "./drivers/driver.ts";
import { mirrorHome, stateIn } from "./run/home.ts";
import type { Installed } from "./run/launch.ts";
import { agentAsModel } from "./run/model.ts";
import { type AgentOutcome, type AgentTask, runTask } from "./run/run.ts";
import type { User } from "./user.ts";

const DEFAULT_TIMEOUT_MS = 600_000;
const VERSION_TIMEOUT_MS = 30_000;

/** Whose agent to open, and how to run it. */
export interface AgentOptions extends User {
  /** The agent's name for a model. By default the agent chooses, as it does for its user. */
  model?: string;
  /** Further agents, by name. */
  commands?: Readonly<Record<string, CommandAgent>>;
  /** Lets it run on a machine that has no sandbox, with all of the user's rights. */
  unsandboxed?: boolean;
  /** For each run: ten minutes by default. */
  timeoutMs?: number;
}

/** An agent that the user has installed. */
export interface InstalledAgent {
  name: string;
  version: string;
  isSandboxed: boolean;
  /** Whether its commands reach the network even when a task does not allow it. */
  alwaysHasNetwork: boolean;
  /** False if it prints only its answer, so that nothing is known of what it loads. */
  reportsLoads: boolean;
  /** Plain data that changes with the program, the model, and the user's choice of provider. */
  fingerprint: unknown;
  /** The agent with no tools. Its id is `<agent>:<model>`. */
  model: Model;
  /** Throws only when the task's signal aborts. */
  run(task: AgentTask): Promise<AgentOutcome>;
}

/** Finds `claude`, `codex` or one of `commands`. Throws if it is missing, or if it would run with no sandbox. */
export async function openAgent(name: string, options: AgentOptions): Promise<InstalledAgent> {
  const { home, env, model, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const user = { home: resolve(home), env };
  const driver = driverOf(name, options.commands ?? {}, user);
  const { title, program, remedies, settings } = driver;
  const programs = await withTemporaryFolder((empty) => programRunner(env.PATH, empty));
  const path = isAbsolute(program) ? [program].find((each) => existsSync(each)) : programs.find(program);
  if (!path) throw new MetierError("agent-missing", `\`${program}\` was not found. ${remedies.install}`);
  if (programs.sandboxProblem && !options.unsandboxed)
    throw new MetierError(
      "no-sandbox",
      `Without a sandbox, ${title} could read the cases and change your files. ${programs.sandboxProblem} Or pass --unsandboxed.`,
    );
  const version = await versionOf({ driver, user, programs, path });
  const agent = { driver, user, programs, path, version, timeoutMs };
  return {
    name,
    version,
    isSandboxed: !programs.sandboxProblem,
    alwaysHasNetwork: !driver.confinesCommands || !programs.bubblewrap,
    reportsLoads: driver.readEvent !== undefined,
    fingerprint: { name, version, model, settings },
    model: agentAsModel(agent, `${name}:${model ?? settings.model ?? "default"}`, model),
    run: (task) => runTask(agent, model, task),
  };
}

function driverOf(name: string, commands: Readonly<Record<string, CommandAgent>>, user: User): Driver {
  const command = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (command) return commandDriver(name, command, user);
  if (name === "claude") return claudeDriver(user);
  if (name === "codex") return codexDriver(user);
  const known = ["metier", "claude", "codex", ...Object.keys(commands)].join(", ");
  throw new MetierError(
    "unknown-agent",
    `There is no agent "${name}". Choose from ${known}, or add it to the setting verify.agents.`,
  );
}

/** Even `--version` makes some agents write to their folder, so it too gets a throwaway home. */
function versionOf({
  driver,
  user,
  programs,
  path,
}: Omit<Installed, "version" | "timeoutMs">): Promise<string> {
  return withTemporaryFolder(async (cwd) => {
    const lines: string[] = [];
    const { stateFolders } = driver;
    const { stderr } = await programs.run({
      argv: [path, "--version"],
      cwd,
      env: {
        ...user.env,
        ...mirrorHome(user, cwd, { opened: stateFolders, omitted: stateIn(stateFolders) }),
      },
      input: "",
      onLine: (line) => lines.push(line),
      signal: new AbortController().signal,
      timeoutMs: VERSION_TIMEOUT_MS,
    });
    return /\d+\.\d+[\w.+-]*/.exec(lines.join("\n") || stderr)?.[0] ?? "unknown";
  });
}
