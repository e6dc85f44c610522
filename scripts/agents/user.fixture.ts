import { readdirSync, readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { createUser } from "../testkit/src/index.ts";

if (Object.values(networkInterfaces()).some((addresses) => addresses.some(({ internal }) => !internal)))
  throw new Error("These tests need a network of their own. Run them with: npm run test:agents");

export const SIGN_IN = "scripted-sign-in";

/** The agents among `names` that are installed. */
export const installed = (...names) =>
  names.filter((name) => !process.env.METIER_TEST_MISSING?.split(",").includes(name));

/** pi, as doc/agents.md sets it up. */
export const PI = {
  command: ["pi", "--print", "--mode", "json", "--no-session"],
  skills: ".agents/skills",
  output: "pi",
  noTools: ["--no-tools", "--no-skills"],
};

/** A user who is signed in to each agent, with the model at `url` as their provider. */
export function agentUser(url, files = {}) {
  const expiresAt = Date.now() + 86_400_000;
  const user = createUser({
    project: files.project,
    home: {
      ".claude/.credentials.json": JSON.stringify({
        claudeAiOauth: {
          accessToken: SIGN_IN,
          expiresAt,
          scopes: ["user:inference"],
          subscriptionType: "max",
        },
      }),
      ".claude/settings.json": JSON.stringify({ model: "users-model", env: { ANTHROPIC_BASE_URL: url } }),
      ".claude.json": "{}",
      ".codex/auth.json": JSON.stringify({ OPENAI_API_KEY: SIGN_IN }),
      ".codex/config.toml": `model = "users-model"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
mcp_servers.notes = { command = "false" }
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
requires_openai_auth = true
stream_max_retries = 0
`,
      ".pi/agent/settings.json": JSON.stringify({ defaultProvider: "scripted", defaultModel: "users-model" }),
      ".pi/agent/models.json": JSON.stringify({
        providers: {
          scripted: {
            baseUrl: `${url}/v1`,
            api: "openai-completions",
            apiKey: SIGN_IN,
            models: [{ id: "users-model" }],
          },
        },
      }),
      ...files.home,
    },
  });
  Object.assign(user.env, {
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_RETRIES: "0",
    PI_OFFLINE: "1",
  });
  return user;
}

/** Every path below the agents' folders, with each file's content. */
export function agentFolders(home) {
  return readdirSync(home, { recursive: true, withFileTypes: true })
    .map((entry) => [join(entry.parentPath, entry.name), entry.isFile()])
    .filter(([path]) => /^\/\.(?:claude|codex|agents|pi)/.test(path.slice(home.length)))
    .map(([path, isFile]) => `${path} ${isFile ? readFileSync(path, "latin1") : ""}`);
}
