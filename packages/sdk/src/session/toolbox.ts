import { join } from "node:path";
import { MetierError, type Tool } from "@metier/core";
import { skillFolders } from "@metier/library";
import { isWithin } from "@metier/skills";
import {
  bashTool,
  createShell,
  type FileChanges,
  fileChanges,
  fileTools,
  jobTool,
  type Shell,
  type Workspace,
  webFetchTool,
} from "@metier/tools";
import { proxyFor } from "../config/environment.ts";
import { keyNames } from "../config/models.ts";
import type { Reader } from "../disclosure/load.ts";
import { onFileRead } from "../disclosure/skill-files.ts";
import type { SessionContext } from "./context.ts";
import { deniedPaths } from "./deny-rules.ts";

const SKILL_TOOLS = ["skill", "search_skills"];

/** One session's tools, but for those that depend on the catalog. */
export interface Toolbox {
  /** `bash_job` joins them with the first background job. */
  readonly tools: Tool[];
  /** Of every built-in tool and each of the host's own. */
  names: string[];
  /** Whether the host has this built-in tool offered. */
  wants(name: string): boolean;
  workspace: Workspace;
  shell: Shell;
  changes: FileChanges;
}

/** `reader` gives the library as it was for the latest request. The session brings built-in tools of its own. */
export function createToolbox(
  context: SessionContext,
  reader: () => Reader,
  session: { id: string; tools: readonly Tool[] },
): Toolbox {
  const { cwd, projectRoot, home, env, settings, warn, host, hidden = [], skillTools = [] } = context;
  // Even a runtime that reads no home folder keeps its tools out of the private parts of one.
  const metierHome = home?.metier ?? (env.HOME && join(env.HOME, ".metier"));
  const workspace = {
    root: projectRoot,
    cwd,
    home: home?.user ?? env.HOME,
    skillFolders() {
      const folders = skillFolders(reader().library, projectRoot);
      if (folders.some((folder) => isWithin(projectRoot, folder)))
        warn(
          "This project is itself a skill in your library, so the agent can change it only with write_skill.",
          "project-is-skill",
        );
      return folders;
    },
    hidden: [...(metierHome ? [metierHome] : []), ...hidden],
    denied() {
      context.reloadSettings?.();
      return deniedPaths(context.denyRules?.() ?? [], projectRoot, home?.user ?? env.HOME);
    },
  };
  const changes = fileChanges(workspace, home && join(home.metier, "sessions", `${session.id}.files`));
  const shell = createShell(workspace, {
    // The shell starts later, when a host may have added a key that these names do not cover.
    env: { ...env },
    secretNames: keyNames(settings),
    home: home?.user,
    cacheFolder: context.packageCache,
    sandbox: settings.sandbox,
    warn: (message) => warn(message, "sandbox"),
  });
  const builtIn = [
    ...fileTools(workspace, {
      changes,
      tempFolder: () => shell.tempFolder(),
      onRead: (...read) => onFileRead(reader(), ...read),
    }),
    bashTool(shell),
    webFetchTool({ proxyFor: (url) => proxyFor(url, env) }),
    ...skillTools,
    ...session.tools,
  ];
  const wants = (name: string): boolean => host.tools?.includes(name) ?? true;
  const known = [...SKILL_TOOLS, ...builtIn.map(({ name }) => name)];
  const unknown = host.tools?.find((tool) => typeof tool === "string" && !known.includes(tool));
  if (unknown)
    throw new MetierError(
      "unknown-tool",
      `There is no built-in tool "${unknown}". They are: ${known.join(", ")}.`,
    );
  const own = host.tools?.filter((tool) => typeof tool !== "string") ?? [];
  const offered = [...known.filter(wants), ...own.map(({ name }) => name)];
  const twice = offered.find((name, index) => offered.indexOf(name) !== index);
  if (twice) throw new MetierError("duplicate-tool", `Two tools are named "${twice}". Rename one.`);
  const tools = [...builtIn.filter(({ name }) => wants(name)), ...own];
  const jobs = jobTool(shell);
  const names = [...new Set([...known, ...offered, jobs.name])];
  return {
    get tools() {
      return shell.jobs().length > 0 && !offered.includes(jobs.name) ? [...tools, jobs] : tools;
    },
    names,
    wants,
    workspace,
    shell,
    changes,
  };
}
