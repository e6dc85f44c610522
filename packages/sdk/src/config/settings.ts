import type { CommandAgent } from "@metier/agents";
import type { Api, Effort } from "@metier/providers";

/** An endpoint that serves models. */
export interface ProviderSettings {
  baseUrl?: string;
  /** The environment variable that holds its key. A local server needs none. */
  apiKeyEnv?: string;
  contextWindow?: number;
  /** Seconds of silence after which a reply counts as stalled; 300 by default. */
  timeout?: number;
  /** The protocol that it speaks; by default `responses` at OpenAI's own address, else `openai`. */
  api?: Api;
  /** Sent with every request. `${NAME}` is filled in from the environment. */
  headers?: Record<string, string>;
}

/** An MCP server: a `command` to start, or a `url`. */
export interface McpServerSettings {
  type?: string;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  url?: string;
  headers?: Record<string, string>;
  /** Tools that run without approval. */
  safeTools?: string[];
  /** Seconds that starting, or one call, may take. */
  timeout?: number;
  disabled?: boolean;
}

/** Every setting, as it applies. doc/settings.md describes each. */
export interface Settings {
  model?: string;
  contextWindow?: number;
  /** How much the model reasons before it answers. By default its server chooses. */
  reasoning?: Effort;
  providers: Record<string, ProviderSettings>;
  maxSteps: number;
  approval: {
    mode: "ask" | "auto";
    /** Whether each edit asks; by default none does while a person is present. */
    edits?: "allow" | "ask";
    allow: string[];
    /** Rules in the form of grants, which beat every grant and mode. */
    deny?: string[];
    classifierModel?: string;
  };
  sandbox: { writable: string[]; network: boolean; env: string[] };
  skills: {
    dirs: string[];
    bundled: boolean;
    disabled: string[];
    pinned: string[];
    /** In characters. By default 2% of the context window where that is known, else 8,000. */
    catalogBudget?: number;
    topK?: number;
    placement: "system" | "tool";
    locations: boolean;
    /** Chooses a skill before each turn, for a model too small to choose one among its tools. */
    router?: boolean;
    pageSize: number;
  };
  verify: {
    graderModel?: string;
    repeats: number;
    concurrency: number;
    maxTokens: number;
    /** Seconds that one run of another agent may take; 600 by default. */
    timeout?: number;
    /** Further agents to measure skills on, by name. */
    agents?: Record<string, CommandAgent>;
  };
  /** Whether loads are counted in Claude Code's and Codex's session logs too; they are by default. */
  agentLogs?: boolean;
  /** Whether Claude Code's and Codex's plugins, commands, instructions and rules are read; they are by default. */
  otherAgents?: boolean;
  /** Whether the servers in a project's `.mcp.json` count among its settings, which need trust. */
  mcpJson?: boolean;
  learning: "off" | "auto";
  memory: { threshold: number };
  mcpServers: Record<string, McpServerSettings>;
}

/** Some settings, as one file or one host gives them. */
export type SettingsLayer = {
  [Key in keyof Settings]?: Key extends "providers" | "mcpServers" ? Settings[Key] : Partial<Settings[Key]>;
};

export const DEFAULTS: Settings = {
  providers: {},
  maxSteps: 100,
  approval: { mode: "ask", edits: "allow", allow: [], deny: [] },
  sandbox: { writable: [], network: false, env: [] },
  skills: {
    dirs: [],
    bundled: true,
    disabled: [],
    pinned: [],
    placement: "system",
    locations: false,
    router: false,
    pageSize: 24_000,
  },
  verify: { repeats: 3, concurrency: 4, maxTokens: 5_000_000 },
  agentLogs: true,
  otherAgents: true,
  mcpJson: false,
  learning: "off",
  memory: { threshold: 3 },
  mcpServers: {},
};

/** Lays `layer` over `base`. Lists add up; a provider or a server is replaced whole, so that no key follows it to another address. */
export function overlay(base: Settings, layer: SettingsLayer): Settings {
  return {
    ...section<SettingsLayer>(base, layer),
    maxSteps: layer.maxSteps ?? base.maxSteps,
    learning: layer.learning ?? base.learning,
    providers: section(base.providers, layer.providers),
    approval: section(base.approval, layer.approval),
    sandbox: section(base.sandbox, layer.sandbox),
    skills: section(base.skills, layer.skills),
    verify: {
      ...section(base.verify, layer.verify),
      agents: section(base.verify.agents ?? {}, layer.verify?.agents),
    },
    memory: section(base.memory, layer.memory),
    mcpServers: section(base.mcpServers, layer.mcpServers),
  };
}

function section<Values extends object>(base: Values, layer: Partial<Values> = {}): Values {
  const merged = Object.entries(layer).flatMap(([key, value]) => {
    const below: unknown = Reflect.get(base, key);
    if (Array.isArray(value) && Array.isArray(below)) return [[key, [...new Set([...value, ...below])]]];
    return value === undefined ? [] : [[key, value]];
  });
  return { ...base, ...Object.fromEntries(merged) };
}

/** Each value that is set, by its dotted key. */
export function flatten(values: object, prefix = ""): [key: string, value: unknown][] {
  return Object.entries(values).flatMap(([key, value]): [string, unknown][] => {
    if (value === undefined) return [];
    const isSection = typeof value === "object" && value !== null && !Array.isArray(value);
    return isSection ? flatten(value, `${prefix}${key}.`) : [[prefix + key, value]];
  });
}
