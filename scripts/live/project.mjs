import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { root } from "../workspace.mjs";

const RUN_TIMEOUT_MS = 600_000;
const MAX_STEPS = 6;
// A run that reaches a limit is judged on what it said. Any other error is the set-up's or Metier's.
const LIMITS = ["output-limit", "step-limit"];

/** Runs a prompt through the built `metier`, in a new project and home that have only the given skill files. */
export function runInProject(prompt, { files, router = false, settings }) {
  const folder = mkdtempSync(join(tmpdir(), "metier-live-"));
  const [cwd, home] = [join(folder, "project"), join(folder, "home")];
  const config = { ...settings, maxSteps: MAX_STEPS, skills: { bundled: false, router } };
  try {
    writeFiles(home, { ".metier/config.yaml": JSON.stringify(config) });
    writeFiles(cwd, { "notes.txt": "The ferry leaves at noon.\n" });
    writeFiles(join(cwd, ".agents/skills"), files);
    const args = [join(root, "apps/cli/bin/metier.mjs"), "run", "--json", "--allow", "bash(node:*)", prompt];
    const env = { ...process.env, HOME: home, USERPROFILE: home, METIER_HOME: join(home, ".metier") };
    const options = { cwd, env, encoding: "utf8", timeout: RUN_TIMEOUT_MS, maxBuffer: 2 ** 28 };
    return outcomeOf(spawnSync(process.execPath, args, options));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function outcomeOf({ stdout, stderr, error }) {
  const events = stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const all = (type) => events.filter((event) => event.type === type);
  const end = events.at(-1) ?? {};
  if (end.reason !== "done" && !LIMITS.includes(end.error?.code))
    throw new Error(end.error?.message ?? error?.message ?? stderr);
  const total = (field) => all("reply").reduce((sum, { usage }) => sum + (usage?.[field] ?? 0), 0);
  return {
    answer: end.answer,
    loads: all("skill").map(({ id }) => id),
    tools: all("tool-start").map(({ name }) => name),
    warnings: all("warning").map(({ message }) => message),
    inputTokens: total("inputTokens"),
    cachedTokens: total("cachedTokens"),
  };
}

/** Tells on stderr what a run that missed did instead. */
export function reportMiss(prompt, { loads, tools, warnings, answer }) {
  const details = [`loaded [${loads}], called [${tools}]`, JSON.stringify(answer.slice(0, 120)), ...warnings];
  console.error(`    missed ${JSON.stringify(prompt)}: ${details.join("; ")}`);
}

function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}
