import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../shell-types.ts";

const CACHES = {
  XDG_CACHE_HOME: "xdg",
  npm_config_cache: "npm",
  NPM_CONFIG_CACHE: "npm",
  YARN_CACHE_FOLDER: "yarn",
  BUN_INSTALL_CACHE_DIR: "bun",
  DENO_DIR: "deno",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  UV_TOOL_DIR: "uv-tools",
  GOCACHE: "go-build",
};
const LOCAL = "localhost,127.0.0.1,::1";

/** Makes package managers use their cache or fail at once, and keeps requests to a job's port from a proxy. */
export const OFFLINE = {
  npm_config_offline: "true",
  UV_OFFLINE: "1",
  PIP_RETRIES: "0",
  NO_PROXY: LOCAL,
  no_proxy: LOCAL,
};

/** Points package managers at the sandbox's own cache, so that no command can poison the user's. */
export function cacheVariables(cache: string, env: Environment, platform = process.platform): Environment {
  const usualCache = env.XDG_CACHE_HOME ?? join(env.HOME ?? cache, ".cache");
  const usualData = env.XDG_DATA_HOME ?? join(env.HOME ?? cache, ".local/share");
  const library = platform === "darwin" ? join(env.HOME ?? cache, "Library") : undefined;
  // The user's projects depend on what is installed in these, so one that exists stays in use, read-only.
  const installed = {
    COREPACK_HOME: join(usualCache, "node/corepack"),
    PLAYWRIGHT_BROWSERS_PATH: join(library ? join(library, "Caches") : usualCache, "ms-playwright"),
    PNPM_HOME: join(library && !env.XDG_DATA_HOME ? library : usualData, "pnpm"),
    UV_PYTHON_INSTALL_DIR: join(usualData, "uv/python"),
  };
  return Object.fromEntries([
    ...Object.entries(CACHES).map(([name, folder]) => [name, join(cache, folder)]),
    ...Object.entries(installed).map(([name, usual]) => [
      name,
      env[name] ?? (existsSync(usual) ? usual : join(cache, name.toLowerCase())),
    ]),
  ]);
}
