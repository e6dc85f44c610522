import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { z } from "zod";
import { readCodexEvent } from "../events/codex.ts";
import { readData } from "../files.ts";
import { codexFolder, type User } from "../user.ts";
import type { Driver, Launch } from "./driver.ts";

const HEADLESS = ["exec", "--json", "--ephemeral", "--skip-git-repo-check"];
// Hooks, apps and notifications act outside the run.
const ALWAYS = ['approval_policy="never"', "features.hooks=false", "features.apps=false", "notify=[]"];
const TOOL_FEATURES = ["shell_tool", "view_image", "multi_agent", "plugins", "image_generation", "goals"];
const NO_CONTEXT = ["skills.include_instructions=false", "project_doc_max_bytes=0", "agents.enabled=false"];
const configSchema = z.object({
  model: z.string().optional(),
  model_provider: z.string().optional(),
  model_reasoning_effort: z.string().optional(),
  openai_base_url: z.string().optional(),
  model_providers: z.record(z.string(), z.object({ base_url: z.string().optional() })).optional(),
  mcp_servers: z.record(z.string(), z.object({})).optional(),
});

/** Codex, as this user has set it up. */
export function codexDriver(user: User): Driver {
  const folder = codexFolder(user);
  const { mcp_servers: servers = {}, ...settings } =
    readData(join(folder, "config.toml"), configSchema, parseToml) ?? {};
  const noServers = Object.keys(servers).map((name) => `${JSON.stringify(name)}={enabled=false}`);
  return {
    title: "Codex",
    program: "codex",
    skillsFolder: ".agents/skills",
    userSkills: [join(user.home, ".agents/skills"), join(folder, "skills")],
    stateFolders: [folder],
    signIn: { readable: [], writable: [join(folder, "auth.json")] },
    confinesCommands: true,
    remedies: { install: "Install it with: npm install --global @openai/codex", signIn: "Run `codex login`" },
    settings,
    invoke: (skill, request) => `$${skill} ${request}`,
    command(launch) {
      const { system, model, network, prompt } = launch;
      const overrides = [
        ...ALWAYS,
        `mcp_servers={${noServers.join()}}`,
        ...(network && system === undefined ? [] : ['web_search="disabled"']),
        ...(system === undefined ? withTools(launch) : withoutTools(system, launch.scratch)),
      ];
      return {
        args: [
          ...HEADLESS,
          ...["--sandbox", sandboxMode(launch)],
          ...(model ? [`--model=${model}`] : []),
          ...overrides.flatMap((override) => ["--config", override]),
          "-",
        ],
        input: prompt,
      };
    },
    readEvent: readCodexEvent,
  };
}

function sandboxMode({ system, sandbox }: Launch): string {
  if (system !== undefined) return "read-only";
  // Codex's sandbox cannot start inside macOS's, nor on a machine where Metier found that none works.
  return typeof sandbox === "object" ? "workspace-write" : "danger-full-access";
}

function withTools({ network }: Launch): string[] {
  return [
    `sandbox_workspace_write.network_access=${network}`,
    "shell_environment_policy.ignore_default_excludes=false",
  ];
}

function withoutTools(system: string, scratch: string): string[] {
  const file = join(scratch, "system.md");
  writeFileSync(file, system);
  return [
    ...TOOL_FEATURES.map((feature) => `features.${feature}=false`),
    ...NO_CONTEXT,
    `model_instructions_file=${JSON.stringify(file)}`,
  ];
}
