// How each harness is pointed at the endpoint. Both start as their npm packages do, through Node.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { root } from "../../workspace.mjs";

const PROMPT = "plan the schema migration";

export const GET_CODEX = `To race against Codex, install it in a folder of its own, and name that folder:
  npm install --prefix ../peers @openai/codex
  npm run bench -- --peer ../peers`;

export const metier = {
  name: "Metier",
  command: [process.execPath, join(root, "apps/cli/bin/metier.mjs"), "run", PROMPT],
  environment: (url) => ({ OPENAI_BASE_URL: url, METIER_MODEL: "instant" }),
  /** Removes all that Metier keeps between runs, so that the next is its first ever. */
  forget: (home) => rmSync(join(home, ".metier"), { recursive: true, force: true }),
  useResponses(home) {
    mkdirSync(join(home, ".metier"));
    writeFileSync(join(home, ".metier/config.yaml"), "providers: { openai: { api: responses } }\n");
  },
};

/** Codex, from the folder that npm installed it in or from its executable. Undefined if it is not there. */
export function findCodex(path) {
  const installed = resolve(path, "node_modules/.bin/codex");
  const program = existsSync(installed) ? installed : resolve(path);
  let version;
  try {
    version = execFileSync(program, ["--version"], { encoding: "utf8", stdio: "pipe" }).trim();
  } catch {
    return undefined;
  }
  return {
    name: "Codex",
    version,
    command: [program, "exec", PROMPT],
    environment: () => ({}),
    configure(home, url) {
      mkdirSync(join(home, ".codex"), { recursive: true });
      writeFileSync(join(home, ".codex/config.toml"), codexSettings(url));
    },
  };
}

// Everything that would reach the network is off, and skills are listed by name alone, as is Codex's default.
function codexSettings(url) {
  return `model = "gpt-6-sol"
model_provider = "instant"
model_providers.instant = { name = "instant", base_url = "${url}", wire_api = "responses" }
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false, omit_skill_descriptions = true }
`;
}
