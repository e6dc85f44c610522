import type { AgentEvent, Message, Model } from "@metier/core";
import type { RunCommand } from "@metier/evals";
import type { LibraryView } from "@metier/library";

/** What the runs of a verification may do beyond their file tools. */
export interface RunPermissions {
  shell: "sandboxed" | "unsandboxed" | "none";
  network: boolean;
}

/** Which agent to run, and on which of its models. By default the verifier's own, on its usual model. */
export interface AgentChoice {
  agent?: string;
  model?: string;
}

/** What one run of an agent is given. */
export interface AgentRun {
  /** A fresh folder to work in. Nothing outside it may be written. */
  workspace: string;
  /** The whole library, as this arm has it. */
  skills: LibraryView;
  /** The skill under test: its id in this arm, and every name under which a copy must not be found elsewhere. */
  tested: { id: string; names: string[] };
  /** Paths that hold the cases or the other arm. No tool may read them, but for the folders of `skills`. */
  hidden: readonly string[];
  permissions: RunPermissions;
  /** The runner's own model, counting tokens. */
  model: Model;
  /** Counts what an agent spent that reaches its model by itself. */
  spend(tokens: number, costUsd?: number): void;
  /** Set where the task need not be finished. */
  maxSteps?: number;
}

/** An agent that is ready for one task. */
export interface RunningAgent {
  /** Yields a `skill` event for each skill that it loads, and `end` last. */
  send(prompt: string, signal: AbortSignal): AsyncIterable<AgentEvent | { type: "skill"; id: string }>;
  transcript(): readonly Message[];
  /** For `{command}` checks, under the same limits as the agent's own commands. */
  runCommand?: RunCommand;
  close(): Promise<void>;
}

/** An agent on which skills can be measured. */
export interface AgentRunner {
  /** What verdicts call it. With `reportsLoads: false`, nothing shows which skills it loads. */
  agent?: { name: string; version: string; reportsLoads?: boolean };
  /** The agent's model, or a named one to grade with. Throws, with the way to set one, if there is none. */
  model(name?: string): Model;
  /** The model that grades and drafts where none is named; its own by default. */
  grader?(): Model;
  /** Where a model is served. The same name at another address is another model. Only a hash of it is stored. */
  endpointOf?(model: Model): string | undefined;
  /** What runs can do on this machine, given what the user asked for. */
  permissions(asked: { network?: boolean; unsandboxed?: boolean }): Promise<RunPermissions>;
  /** Whatever else changes how its runs go, as plain data. A verdict is reused only while this is the same. */
  fingerprint(): unknown;
  start(run: AgentRun): Promise<RunningAgent>;
}

/** Whether a runner drives another agent than Metier's. */
export function isOtherAgent({ agent }: AgentRunner): boolean {
  return agent !== undefined && agent.name !== "metier";
}
