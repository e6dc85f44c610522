import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { readClaudeEvent } from "../events/claude.ts";
import { readData, realPath } from "../files.ts";
import { claudePlugins } from "../layout/plugins.ts";
import { claudeFolder, type User } from "../user.ts";
import type { Driver, Launch } from "./driver.ts";

const HEADLESS = ["--print", "--output-format", "stream-json", "--verbose", "--no-session-persistence"];
const TOOLS = ["Bash", "Read", "Glob", "Grep", "Skill"];
const WEB_TOOLS = ["WebFetch", "WebSearch"];
// These reach the user's other sessions, devices or account.
const OUTWARD_TOOLS = ["SendMessage", "ListAgents", "PushNotification", "RemoteTrigger", "Artifact"];
const MODEL_VARIABLE = /^(?:ANTHROPIC_(?:\w+_)?(?:MODEL|BASE_URL)|CLAUDE_CODE_(?:USE_\w+|EFFORT_LEVEL))$/;
const SECRET_VARIABLE = /KEY|TOKEN(?!IZER)|SECRET|PASSW|CREDENTIAL|CUSTOM_HEADERS/i;
const settingsSchema = z.object({
  model: z.string().optional(),
  effortLevel: z.string().optional(),
  env: z.record(z.string(), z.unknown()).optional(),
});

/** Claude Code, as this user has set it up. */
export function claudeDriver(user: User): Driver {
  const { home, env } = user;
  const folder = claudeFolder(user);
  const { model, effortLevel, env: set } = readData(join(folder, "settings.json"), settingsSchema) ?? {};
  const variables = { ...env, ...set };
  const secrets = [join(folder, ".credentials.json"), join(env.CLAUDE_CONFIG_DIR || home, ".claude.json")];
  const cloudKeys = [
    ...(variables.CLAUDE_CODE_USE_BEDROCK ? [join(home, ".aws")] : []),
    ...(variables.CLAUDE_CODE_USE_VERTEX ? [join(home, ".config/gcloud")] : []),
  ];
  return {
    title: "Claude Code",
    program: "claude",
    skillsFolder: ".claude/skills",
    userSkills: [join(folder, "skills")],
    stateFolders: [folder],
    signIn: { readable: [...secrets, ...cloudKeys, join(home, "Library/Keychains")], writable: [] },
    confinesCommands: true,
    remedies: {
      install: "Install it with: npm install --global @anthropic-ai/claude-code",
      signIn: "Run `claude auth login`",
    },
    settings: {
      model: variables.ANTHROPIC_MODEL ? String(variables.ANTHROPIC_MODEL) : model,
      effortLevel,
      variables: Object.entries(variables)
        .filter(([name]) => MODEL_VARIABLE.test(name))
        .sort(),
    },
    invoke: (skill, request) => `/${skill} ${request}`,
    command(launch) {
      const { system, sandbox, prompt } = launch;
      const guarded = [...secrets, ...cloudKeys].filter((path) => existsSync(path)).map(realPath);
      const names = Object.keys(variables).filter((name) => SECRET_VARIABLE.test(name));
      const usesKeychain = process.platform === "darwin" && !env.CLAUDE_CONFIG_DIR;
      return {
        args: [
          ...HEADLESS,
          "--strict-mcp-config",
          ...(launch.model ? [`--model=${launch.model}`] : []),
          ...(system === undefined ? withTools(launch, user, guarded) : withoutTools(system, launch.scratch)),
        ],
        input: prompt,
        env: {
          // By default it spends minutes on a refused key or a rate limit.
          CLAUDE_CODE_MAX_RETRIES: env.CLAUDE_CODE_MAX_RETRIES ?? "3",
          CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
          DISABLE_AUTOUPDATER: "1",
          // The sign-in and its lock stay in the user's folder: a token renewed elsewhere would sign them out.
          ...(!usesKeychain && {
            CLAUDE_SECURESTORAGE_CONFIG_DIR: env.CLAUDE_SECURESTORAGE_CONFIG_DIR ?? folder,
          }),
          ...(typeof sandbox === "object" && {
            CLAUDE_CODE_SHELL_PREFIX: commandSandbox(launch, sandbox.nested, { files: guarded, names }),
          }),
        },
      };
    },
    readEvent: readClaudeEvent,
  };
}

function withTools({ network, hiddenSkill, sandbox }: Launch, user: User, secrets: string[]): string[] {
  const inPlugins = claudePlugins(user).names.flatMap((plugin) =>
    hiddenSkill.map((skill) => `Skill(${plugin}:${skill})`),
  );
  const unread = secrets.flatMap((path) => [`Read(/${path})`, `Read(/${path}/**)`]);
  const settings = {
    disableAllHooks: true,
    permissions: {
      allow: [...TOOLS, ...(network ? WEB_TOOLS : [])],
      deny: [...OUTWARD_TOOLS, ...(network ? [] : WEB_TOOLS), ...inPlugins, ...unread],
    },
    ...(sandbox !== "none" && { sandbox: { enabled: false } }),
  };
  return ["--permission-mode", "acceptEdits", "--settings", JSON.stringify(settings)];
}

function withoutTools(system: string, scratch: string): string[] {
  const file = join(scratch, "system.md");
  writeFileSync(file, system);
  return ["--tools", "", "--safe-mode", "--disable-slash-commands", "--system-prompt-file", file];
}

/** Writes the script that Claude Code runs each command through, which takes away its sign-in and the network. */
function commandSandbox(
  { scratch, network }: Launch,
  bubblewrap: string,
  secrets: { files: string[]; names: string[] },
): string {
  const words = [
    ...[bubblewrap, "--unshare-user", "--die-with-parent", "--dev-bind", "/", "/"],
    ...(network ? [] : ["--unshare-net"]),
    ...secrets.files.flatMap((path) =>
      path.endsWith(".json") ? ["--ro-bind", "/dev/null", path] : ["--tmpfs", path],
    ),
    ...secrets.names.flatMap((name) => ["--unsetenv", name]),
  ].map((word) => `'${word.replaceAll("'", `'\\''`)}'`);
  const script = join(scratch, "sandboxed-command");
  const shell = 'case "$SHELL" in */zsh) shell=$SHELL ;; *) shell=bash ;; esac';
  writeFileSync(script, `#!/bin/sh\n${shell}\nexec ${words.join(" ")} "$shell" -c "$1"\n`, { mode: 0o755 });
  return script;
}
