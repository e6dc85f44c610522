// Runs the benchmarks by name. `npm run bench -- --help` lists them.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { race } from "./race/race.mjs";

const USAGE = `Usage: npm run bench -- [benchmark…] [options]

Benchmarks (by default all of them):
  race        Start-up time, memory and prompt size, against Codex
  retrieval   How often search finds the right skill; needs --corpus
  gate        What the gate catches and, with --corpus, how often it is wrong
  evals       How many real eval files are read; needs --corpus
  ledger      How folding a ledger grows with its rows
  logs        Reading 1 GB of other agents' session logs, against parsing their lines
  drawing     What the terminal spends on a long reply, at its end against its start; needs tmux and Linux
  companion   50 chats at once in the companion, and its search

Options:
  --peer <path>     Codex: the folder that npm installed it in, or its executable
  --corpus <path>   A folder of real skills and labelled tasks; see doc/benchmarks.md
  --sizes <n,n,…>   Library sizes, for race and companion (20,1000,10000)
  --runs <n>        The race's runs of each harness at each size (15)
  --responses       Race over the Responses API, in place of Chat Completions
  --check           Exit with 1 if the race misses a target`;

const OPTIONS = {
  peer: { type: "string" },
  corpus: { type: "string" },
  sizes: { type: "string", default: "20,1000,10000" },
  runs: { type: "string", default: "15" },
  responses: { type: "boolean" },
  check: { type: "boolean" },
  help: { type: "boolean", short: "h" },
};

/** Each runs one benchmark, and returns whether it passed. */
const BENCHMARKS = {
  race: async (options) => (await interruptibly((signal) => race(options, signal))) || !options.check,
  retrieval: ({ corpus }) => (corpus ? runScript("retrieval.mjs", corpus) : skip("It needs --corpus.")),
  gate: ({ corpus }) => runScript("gate.mjs", corpus),
  evals: ({ corpus }) => (corpus ? runScript("evals.mjs", corpus) : skip("It needs --corpus.")),
  ledger: () => runScript("ledger.mjs"),
  logs: () => runScript("logs.mjs"),
  drawing: () => runScript("drawing.mjs"),
  companion: ({ sizes }) => runScript("companion.mjs", sizes.join()),
};

let options;
try {
  options = readArguments();
  if (options.help) console.log(USAGE);
  else await run(options);
} catch (error) {
  console.error(options ? error.message : `${error.message}\n\n${USAGE}`);
  process.exitCode = options ? 1 : 2;
}

async function run(options) {
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}`;
  console.log(`${machine}, Node ${process.version}, load ${loadavg()[0].toFixed(1)} at the start.\n`);
  for (const name of options.names) {
    console.log(`## ${name}\n`);
    if (!(await BENCHMARKS[name](options))) process.exitCode = 1;
  }
}

function skip(reason) {
  console.log(`Not measured. ${reason}\n`);
  return true;
}

function readArguments() {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  // npm runs scripts at the root, and says in INIT_CWD where the command was typed.
  const [peer, corpus] = [values.peer, values.corpus].map(
    (path) => path && resolve(process.env.INIT_CWD ?? ".", path),
  );
  const names = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS);
  const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
  if (unknown) throw new Error(`There is no benchmark "${unknown}".`);
  if (corpus && !existsSync(corpus)) throw new Error(`There is no corpus at ${corpus}.`);
  if (!corpus && positionals.includes("retrieval")) throw new Error("retrieval needs --corpus.");
  const sizes = values.sizes.split(",").map((size) => wholeNumber("--sizes", size));
  return { ...values, names, peer, corpus, sizes, runs: wholeNumber("--runs", values.runs) };
}

function wholeNumber(option, text) {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`${option} takes whole numbers from 1, not "${text}".`);
  return Number(text);
}

function runScript(file, argument) {
  const args = [join(import.meta.dirname, file), ...(argument ? [argument] : [])];
  return spawnSync(process.execPath, args, { stdio: "inherit" }).status === 0;
}

/** Ctrl-C as a signal, so that the race ends its harness and removes its libraries. */
function interruptibly(work) {
  const controller = new AbortController();
  const interrupt = () => controller.abort(new Error("Interrupted."));
  process.once("SIGINT", interrupt);
  return work(controller.signal).finally(() => process.off("SIGINT", interrupt));
}
