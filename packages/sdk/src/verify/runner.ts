import { Conversation, type Model } from "@metier/core";
import { type Environment, type Folders, skillFolders, withoutRepository } from "@metier/library";
import { createShell, type Shell } from "@metier/tools";
import type { AgentRun, AgentRunner, RunningAgent } from "@metier/verify";
import { ownModel } from "../agents/open.ts";
import { keyNames } from "../config/models.ts";
import { providersOf } from "../config/providers.ts";
import { DEFAULTS, overlay, type Settings } from "../config/settings.ts";
import { createLifetime } from "../lifetime.ts";
import { IDENTITY } from "../mcp/identity.ts";
import { AgentSession } from "../session/agent-session.ts";
import type { SessionContext } from "../session/context.ts";
import { denyRulesOf } from "../session/deny-rules.ts";

const TOOLS = ["skill", "search_skills", "read_file", "grep", "glob", "write_file", "edit_file"];
const OUTSIDE_PATH = /^(?:read_file|grep|glob)\([~/$]/;

/** What Metier's agent takes from its runtime into a verification. */
export interface RunnerContext extends Folders {
  readonly env: Environment;
  readonly settings: Settings;
  readonly trusted: boolean;
  readonly host: { systemPrompt?: string };
  model(name?: string): Model;
}

/** Metier's own agent, as one that skills are measured on. With `chosen` it runs on that model, and its usual one grades. */
export function metierRunner(context: RunnerContext, chosen?: string): AgentRunner {
  return {
    agent: IDENTITY,
    model: (name = chosen) => context.model(name),
    grader: () => ownModel(context) ?? context.model(chosen),
    async permissions({ network = false, unsandboxed }) {
      const workspace = { root: context.projectRoot, cwd: context.cwd, skillFolders: () => [] };
      const probe = createShell(workspace, { env: context.env, secretNames: [] });
      const sandboxed = await probe.isSandboxed().finally(() => probe.close());
      return { shell: sandboxed ? "sandboxed" : unsandboxed ? "unsandboxed" : "none", network };
    },
    endpointOf: ({ id }) =>
      providersOf(context.settings, context.env).find(({ name }) => id.startsWith(`${name}:`))?.baseUrl,
    fingerprint() {
      const { maxSteps, contextWindow, reasoning, sandbox, skills } = context.settings;
      // Which other skills there are is no part of how the agent works.
      const { dirs: _dirs, disabled: _disabled, ...disclosure } = skills;
      return [maxSteps, contextWindow, reasoning, sandbox.env, disclosure, context.host.systemPrompt];
    },
    start: async (run) => startRun(context, run),
  };
}

/** A real session in the run's workspace. It has no storage, so it leaves no log, history, usage or learning. */
function runContext(outer: RunnerContext, run: AgentRun): SessionContext {
  const { providers, skills, sandbox } = outer.settings;
  const { workspace, permissions, hidden, maxSteps = outer.settings.maxSteps } = run;
  return {
    cwd: workspace,
    projectRoot: workspace,
    env: { ...withoutRepository(outer.env), HOME: outer.home?.user ?? outer.env.HOME },
    settings: overlay(DEFAULTS, {
      providers,
      maxSteps,
      skills,
      sandbox: { env: sandbox.env, network: permissions.network },
    }),
    trusted: outer.trusted,
    host: { tools: [...TOOLS, ...shellTools(run)], systemPrompt: outer.host.systemPrompt },
    library: { read: async () => run.skills },
    lifetime: createLifetime(),
    model: () => run.model,
    hidden,
    // Rules about the user's project do not reach a case's workspace, but what is closed elsewhere stays closed.
    denyRules: () =>
      denyRulesOf(outer, outer.settings.approval.deny).filter((rule) => OUTSIDE_PATH.test(rule)),
    warn() {},
  };
}

function startRun(outer: RunnerContext, run: AgentRun): RunningAgent {
  const context = runContext(outer, run);
  const { cwd, lifetime } = context;
  const allow = ["write_file", "edit_file", ...shellTools(run)];
  const session = new AgentSession(context, new Conversation({ project: cwd }), { allow });
  const shell = checkShell(outer, run);
  lifetime.onClose(() => shell.close());
  return {
    async *send(prompt, signal) {
      // A run has no `task`, so there are none of these.
      for await (const event of session.send(prompt, { signal })) if (event.type !== "subagent") yield event;
    },
    // A run's record holds what the model and the grader saw, and no more.
    transcript: () => session.transcript.map(({ display: _, incidents: __, ...message }) => message),
    runCommand:
      run.permissions.shell === "none" ? undefined : (command, signal) => shell.run(command, { signal }),
    close: lifetime.close,
  };
}

/** The shell for a run's `{command}` checks, under the same limits as the commands of Metier's agent. */
export function checkShell(outer: RunnerContext, run: AgentRun): Shell {
  const { cwd, env, settings } = runContext(outer, run);
  const workspace = {
    root: cwd,
    cwd,
    hidden: [...run.hidden],
    skillFolders: () => skillFolders(run.skills, cwd),
  };
  return createShell(workspace, { env, secretNames: keyNames(settings), sandbox: settings.sandbox });
}

function shellTools({ permissions }: AgentRun): string[] {
  return permissions.shell === "none" ? [] : ["bash"];
}
