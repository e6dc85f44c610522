// Installs and builds the checkout with the pinned pnpm, on a machine that has only Node and npm.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** The folders of the packages that are published. */
export const packages = readdirSync(join(root, "packages"))
  .map((name) => `packages/${name}`)
  .filter((folder) => existsSync(join(root, folder, "package.json")));

const read = (path) => readFileSync(join(root, path), "utf8");
export const { packageManager, dependencies } = JSON.parse(read("package.json"));

// Under `npm install --global` these would send the checkout's own install to the global folder.
const GLOBAL = /^npm_config_(global|prefix|location)$/i;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !GLOBAL.test(name)));

/** Runs a program at the root and exits if it fails. A quiet run prints only on failure, to stderr. */
export function run(program, args, { quiet = false, variables } = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd: root,
    env: { ...env, ...variables, TURBO_TELEMETRY_DISABLED: "1" },
    stdio: quiet ? ["ignore", "pipe", "pipe"] : ["ignore", "inherit", "inherit"],
    shell: process.platform === "win32",
  });
  if (status === 0) return;
  if (error) throw error;
  if (quiet) process.stderr.write(`${stdout}${stderr}`);
  process.exit(status ?? 1);
}

export function pnpm(args, options) {
  run("npx", ["--yes", packageManager, ...args], options);
}

export function installAndBuild(options) {
  const installed = "node_modules/.pnpm/lock.yaml";
  if (!existsSync(join(root, installed)) || read(installed) !== read("pnpm-lock.yaml")) {
    console.error("Installing and building Metier…");
    pnpm(["install", "--frozen-lockfile", "--config.confirmModulesPurge=false"], options);
  }
  pnpm(["exec", "turbo", "run", "build", "--output-logs=errors-only"], options);
}
