// Tests Metier against the real Claude Code, Codex and pi, with a scratch home and no network but loopback.
// Its arguments go to vitest.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../workspace.mjs";

const AGENTS = ["claude", "codex", "pi"];
const isMissing = (name) => spawnSync("sh", ["-c", 'command -v "$0"', name]).status !== 0;
const missing = [...AGENTS, "bwrap"].filter(isMissing);

if (missing.length > 0) {
  if (process.env.CI) throw new Error(`${missing.join(", ")} missing; .ci/run must install them.`);
  console.warn(`Skipping the tests that need ${missing.join(", ")}: not installed.`);
}
if (!missing.includes("bwrap") && missing.length < AGENTS.length) {
  const HOME = mkdtempSync(join(tmpdir(), "metier-agents-"));
  const offline = ["--unshare-net", "--die-with-parent", "--dev-bind", "/", "/"];
  const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config", "scripts/agents/vitest.config.ts"];
  const { status } = spawnSync("bwrap", [...offline, process.execPath, ...vitest, ...process.argv.slice(2)], {
    cwd: root,
    env: { PATH: process.env.PATH, HOME, METIER_TEST_MISSING: missing.join() },
    stdio: "inherit",
  });
  rmSync(HOME, { recursive: true, force: true });
  process.exitCode = status ?? 1;
}
