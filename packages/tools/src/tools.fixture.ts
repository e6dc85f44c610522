import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Tool, ToolPlan, ToolResult } from "@metier/core";
import { git, scratchFolder } from "@metier/testkit";
import { onTestFinished } from "vitest";
import type { FileToolOptions } from "./files/options.ts";
import { bashTool, createShell, fileChanges, fileTools, jobTool, type Workspace } from "./index.ts";
import type { ShellOptions } from "./shell-types.ts";

/** A PNG of one pixel. */
export const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);

/** A scratch home holding `files`, with a repository at `project`, and every tool over it. */
export function setUp(
  files: Record<string, string | Uint8Array> = {},
  options: Partial<ShellOptions> &
    FileToolOptions & {
      /** Paths from the home folder. */
      links?: Record<string, string>;
      skills?: string[];
      hidden?: string[];
      /** Globs from the home folder. */
      denied?: { read?: string[]; write?: string[] };
      changesIn?: string;
      root?: string;
      cwd?: string;
      repository?: boolean;
    } = {},
) {
  const home = scratchFolder(files);
  const at = (path: string) => join(home, path);
  const root = at(options.root ?? "project");
  mkdirSync(root, { recursive: true });
  if (options.repository ?? true) git(root, "init", "--quiet");
  for (const [link, target] of Object.entries(options.links ?? {})) {
    mkdirSync(dirname(at(link)), { recursive: true });
    symlinkSync(at(target), at(link));
  }
  const workspace: Workspace = {
    root,
    cwd: options.cwd ? at(options.cwd) : root,
    home,
    hidden: [".metier", ...(options.hidden ?? [])].map(at),
    denied: () => ({
      read: options.denied?.read?.map(at) ?? [],
      write: options.denied?.write?.map(at) ?? [],
    }),
    skillFolders: () =>
      [".metier/skills", ".claude/skills", "project/.agents/skills", ...(options.skills ?? [])].map(at),
  };
  const warnings: string[] = [];
  const shell = createShell(workspace, {
    secretNames: ["MODEL_ACCESS"],
    cacheFolder: at(".metier/cache/sandbox"),
    warn: (message) => warnings.push(message),
    ...options,
    env: { PATH: process.env.PATH, HOME: home, ...options.env },
  });
  onTestFinished(() => shell.close());
  const changes = fileChanges(workspace, options.changesIn && at(options.changesIn));
  const tools = [
    ...fileTools(workspace, { ...options, changes, tempFolder: shell.tempFolder }),
    bashTool(shell),
    jobTool(shell),
  ];
  const { signal } = new AbortController();

  async function plan(name: string, input: object, abort = signal): Promise<ToolPlan> {
    const tool: Tool | undefined = tools.find((candidate) => candidate.name === name);
    const planned = await tool?.plan(input, { signal: abort, messages: [] });
    if (planned && "run" in planned) return planned;
    throw new Error(planned?.content);
  }

  /** What the model reads when the call is approved. */
  async function call(name: string, input: object): Promise<string> {
    try {
      let next: ToolPlan | ToolResult = await plan(name, input);
      while ("run" in next) next = await next.run();
      return next.isError ? `error: ${next.content}` : next.content;
    } catch (error) {
      return `error: ${error instanceof Error ? error.message : error}`;
    }
  }

  const run = (command: string, more: { network?: boolean; outside?: boolean; timeoutMs?: number } = {}) =>
    shell.run(command, { signal, ...more });
  return { home, root, at, workspace, tools, changes, shell, warnings, plan, call, run };
}
