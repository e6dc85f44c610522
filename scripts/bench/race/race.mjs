// Races Metier against Codex on libraries of each size.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startEndpoint } from "./endpoint.mjs";
import { findCodex, GET_CODEX, metier } from "./harnesses.mjs";
import { gnuTime, launch } from "./launch.mjs";
import { makeHome } from "./library.mjs";
import { printRows, rowsOf } from "./targets.mjs";

const MOST_FIRST_STARTS = 3;

/** Prints the figures beside their targets, and returns whether every measured target was met. */
export async function race({ peer, sizes, ...options }, signal) {
  const codex = peer && findCodex(peer);
  if (peer && !codex) throw new Error(`There is no Codex at ${peer}. ${GET_CODEX}`);
  if (!codex) console.error(`${GET_CODEX}\n`);
  if (!gnuTime)
    console.error("Memory is not measured: install GNU time (`time` in apt, `gnu-time` in Homebrew).\n");
  const results = new Map();
  for (const size of sizes) {
    console.error(`Racing with ${size.toLocaleString("en")} skills…`);
    results.set(size, await raceAt(size, codex, options, signal));
  }
  const rows = rowsOf(results);
  console.log(`Medians of ${options.runs} runs, against ${codex?.version ?? "no peer"}.\n`);
  printRows(rows);
  return rows.every(({ met }) => met !== false);
}

/** The medians of Metier's first starts, of its warm ones, and of Codex's warm ones. */
async function raceAt(size, codex, { runs, responses }, signal) {
  const home = mkdtempSync(join(tmpdir(), "metier-race-"));
  const endpoint = await startEndpoint();
  const run = (harness) => launch(harness, home, endpoint, signal);
  const samples = { first: [], warm: [], peer: [] };
  const lanes = [["warm", metier], ...(codex ? [["peer", codex]] : [])];
  const firstStartEvery = Math.ceil(runs / MOST_FIRST_STARTS);
  try {
    makeHome(home, size);
    if (codex) {
      codex.configure(home, endpoint.url);
      await run(codex);
    }
    for (let round = 0; round < runs; round++) {
      if (round % firstStartEvery === 0) {
        metier.forget(home);
        if (responses) metier.useResponses(home);
        samples.first.push(await run(metier));
      }
      // Taking turns to go first spreads any drift in the machine's speed over both.
      for (const [lane, harness] of round % 2 ? lanes.toReversed() : lanes)
        samples[lane].push(await run(harness));
    }
  } finally {
    endpoint.close();
    rmSync(home, { recursive: true, force: true });
  }
  return { first: mediansOf(samples.first), warm: mediansOf(samples.warm), peer: mediansOf(samples.peer) };
}

function mediansOf(samples) {
  const median = (key) => samples.map((sample) => sample[key]).sort((a, b) => a - b)[samples.length >> 1];
  return Object.fromEntries(Object.keys(samples[0] ?? {}).map((key) => [key, median(key)]));
}
