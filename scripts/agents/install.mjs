// Installs the versions of the real agents that doc/agents.md lists into a folder, for CI.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";

const PINNED = [
  "@anthropic-ai/claude-code@2.1.358",
  "@openai/codex@0.177.3",
  "@mariozechner/pi-coding-agent@0.73.1",
];

const folder = resolve(process.argv[2]);
mkdirSync(folder, { recursive: true });
const flags = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"];
execFileSync("npm", ["install", ...flags, ...PINNED], { cwd: folder, stdio: "inherit" });

// Claude Code's install script would only put this binary in place.
const claude = join(folder, "node_modules/.bin/claude");
rmSync(claude, { force: true });
symlinkSync(`../@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`, claude);
