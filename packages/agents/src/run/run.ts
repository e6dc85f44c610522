import { dirname, resolve } from "node:path";
import { estimateTokens, type Message } from "@metier/core";
import { Recorder } from "../events/recorder.ts";
import type { SkillLoad } from "../events/skill-reads.ts";
import { entriesOf, realPath } from "../files.ts";
import type { RunError } from "./errors.ts";
import { type Installed, launch } from "./launch.ts";
import { ask, canRenewOutside, totalUsage } from "./model.ts";
import { findNamesakes, standInsFor } from "./namesakes.ts";
import { extentOf, folderName, type OfferedSkill, placeSkills } from "./skills.ts";

/** About what an agent's own instructions and tools add to each request. */
const OWN_PROMPT_TOKENS = 10_000;

/** One task for an agent. */
export interface AgentTask {
  /** `/id …` asks for a skill by name, in whichever way the agent has for that. */
  prompt: string;
  /** The only folder that the run can change. */
  workspace: string;
  /** They are put where the agent looks for skills, beside those that its user has. */
  skills?: readonly OfferedSkill[];
  /** The names of a skill that must not come from the user's own folders or plugins. */
  hideSkill?: readonly string[];
  /** Paths that the run cannot read. */
  hidden?: readonly string[];
  /** Paths that stay readable inside those, as the `skills` do. */
  readable?: readonly string[];
  /** Lets the agent's commands reach the network. */
  network?: boolean;
  /** Ends the run after this many tool calls, with the error `step-limit`. */
  maxSteps?: number;
  /** Ends the run in the same way once the skill with this id is loaded. */
  stopOnLoad?: string;
  signal?: AbortSignal;
}

/** What a run came to. It has cost its tokens even if it has an `error`. */
export interface AgentOutcome {
  answer: string;
  transcript: Message[];
  /** The ids of the skills that it loaded; for one that was not among `skills`, its name. */
  loaded: string[];
  /** As the agent reported them, or else an estimate. */
  tokens: number;
  /** At list price, where the agent reports it. */
  costUsd?: number;
  /** The model that answered, where the agent names it. */
  model?: string;
  error?: RunError;
}

/** Runs a task, once more if only an expired token stood in its way. */
export async function runTask(
  agent: Installed,
  model: string | undefined,
  task: AgentTask,
): Promise<AgentOutcome> {
  const signal = task.signal ?? new AbortController().signal;
  const outcome = await attempt(agent, model, { ...task, signal });
  const isUntouched = !outcome.transcript.some(({ role }) => role === "tool");
  if (outcome.error?.code !== "unauthorized" || !canRenewOutside(agent)) return outcome;
  const renewal = await ask(agent, { system: "Say OK.", prompt: "OK?", model, signal, outsideSandbox: true });
  return renewal.error || !isUntouched ? outcome : attempt(agent, model, { ...task, signal });
}

async function attempt(
  agent: Installed,
  model: string | undefined,
  task: AgentTask & { signal: AbortSignal },
): Promise<AgentOutcome> {
  const { driver, user } = agent;
  const { skills = [], hideSkill = [], hidden = [], network = false, maxSteps = Infinity, signal } = task;
  const cwd = realPath(task.workspace);
  const kept = new Set(skills.map(({ path }) => realPath(path)));
  const omitted = findNamesakes(user, driver.userSkills, {
    names: hideSkill,
    hidden: hidden.map(realPath),
    kept,
  });
  const found = new Set(
    driver.userSkills.flatMap((folder) =>
      entriesOf(folder).map(({ name }) => realPath(resolve(folder, name))),
    ),
  );
  const missing = skills.filter(
    ({ path }) => !path.endsWith("/SKILL.md") || !found.has(realPath(dirname(path))),
  );

  const recorder = new Recorder();
  const [, word, request = ""] = /^\s*\/(?:skill\s+)?(\S+)\s*(.*)/s.exec(task.prompt) ?? [];
  const named = skills.find(({ id }) => id === word);
  const prompt = named ? driver.invoke(folderName(named.id), request) : task.prompt;
  recorder.user(named ? request : prompt);
  if (named) recorder.load({ name: folderName(named.id) });
  const loaded = (): string[] => [...new Set(recorder.loads.map((load) => idOf(load, skills, cwd)))];

  const takeAway = placeSkills(cwd, driver.skillsFolder, missing);
  try {
    const readable = [...skills.map(extentOf), ...(task.readable ?? [])];
    const shouldStop = (): boolean =>
      recorder.steps >= maxSteps || loaded().some((id) => id === task.stopOnLoad);
    const start = { cwd, prompt, model, network, hidden, omitted, readable, hiddenSkill: [...hideSkill] };
    const standIns = standInsFor(
      user,
      omitted,
      skills.find(({ id }) => hideSkill.includes(id)),
    );
    const error = await launch(agent, { ...start, standIns, shouldStop, signal }, recorder);
    const { answer, messages: transcript, costUsd } = recorder;
    const tokens = tokensOf(recorder, error);
    return { answer, transcript, loaded: loaded(), tokens, costUsd, model: recorder.model, error };
  } finally {
    takeAway();
  }
}

function idOf({ name, path }: SkillLoad, skills: readonly OfferedSkill[], cwd: string): string {
  const file = path && realPath(resolve(cwd, path));
  const byFile = file ? skills.find((skill) => realPath(skill.path) === file) : undefined;
  return (byFile ?? skills.find(({ id }) => folderName(id) === name))?.id ?? name;
}

// Codex reports tokens only at the end of a turn, and an agent that prints plain text never does.
function tokensOf(recorder: Recorder, error: RunError | undefined): number {
  const usage = totalUsage(recorder);
  if (usage) return usage.inputTokens + usage.outputTokens;
  const requests = recorder.steps + (error ? 0 : 1);
  return (
    requests * (OWN_PROMPT_TOKENS + estimateTokens({ system: "", messages: recorder.messages, tools: [] }))
  );
}
