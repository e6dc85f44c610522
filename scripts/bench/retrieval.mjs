// Measures search on labelled requests, after a build: node scripts/bench/retrieval.mjs <corpus folder>
// The corpus holds folders of skills, and files whose rows are {query, relevant: [folder names]}: see doc/benchmarks.md.
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { createRuntime } from "../../packages/sdk/dist/index.js";
import { count, printTable, resultOf } from "./table.mjs";

if (!process.argv[2]) {
  console.error("Usage: node scripts/bench/retrieval.mjs <corpus folder>");
  process.exit(2);
}
const corpus = resolve(process.argv[2]);
const home = mkdtempSync(join(tmpdir(), "metier-bench-"));
const FOLDERS = ["retrieval/skills", "repos"];

/** The ranking is never tuned on the prompts of these skills. */
const isHeldOut = ({ relevant }) => createHash("sha256").update(relevant[0]).digest()[1] % 2 === 1;

try {
  const tasks = rowsOf("retrieval/queries.jsonl");
  await account(FOLDERS);
  const rows = [
    report("Tasks", await measure(FOLDERS, tasks), [0.8, 0.93]),
    report("Tasks, index in memory", await measure(FOLDERS, tasks, { storage: {} })),
  ];
  if (existsSync(join(corpus, "evals/prompts.jsonl"))) {
    const results = await measure(["evals", ...FOLDERS], rowsOf("evals/prompts.jsonl"));
    rows.unshift(
      report("Authors' prompts, held out", results.filter(isHeldOut), [0.68, 0.91]),
      report(
        "Authors' prompts, tuned on",
        results.filter((row) => !isHeldOut(row)),
      ),
      report("Authors' prompts, all", results),
    );
  }
  printTable(["Requests", "Count", "hit@1", "hit@10", "Median search", "Target", "Result"], rows);
} finally {
  rmSync(home, { recursive: true });
}

function rowsOf(file) {
  return readFileSync(join(corpus, file), "utf8").trim().split("\n").map(JSON.parse);
}

function open(folders, options) {
  const skillsDirs = folders.map((folder) => join(corpus, folder));
  return createRuntime({
    cwd: home,
    env: { HOME: home },
    skillsDirs,
    settings: { skills: { bundled: false } },
    ...options,
  });
}

/** Fails unless every SKILL.md either loads or is reported as shadowed. */
async function account(folders) {
  const runtime = await open(folders);
  const { skills, diagnostics } = await runtime.skills.list();
  await runtime.close();
  const files = folders
    .flatMap((folder) =>
      readdirSync(join(corpus, folder), { recursive: true }).map((path) => join(corpus, folder, path)),
    )
    .filter((path) => basename(path).toLowerCase() === "skill.md");
  const loaded = new Set(skills.map(({ path }) => path));
  const shadowed = new Set(diagnostics.filter(({ code }) => code === "shadowed").map(({ path }) => path));
  const lost = files.filter((path) => !loaded.has(path) && !shadowed.has(path));
  console.log(
    `${files.length} files: ${loaded.size} loaded, ${shadowed.size} shadowed, ${lost.length} lost.\n`,
  );
  for (const path of lost) console.log(`  ${path}`);
  if (lost.length > 0) process.exitCode = 1;
}

/** Each request with the rank of its first relevant skill, which is 0 past the tenth. */
async function measure(folders, requests, options) {
  const runtime = await open(folders, options);
  await runtime.care.search("index");
  const rows = [];
  for (const { query, relevant } of requests) {
    const start = performance.now();
    const results = await runtime.care.search(query, { limit: 10 });
    const rank = results.findIndex(({ path }) => relevant.includes(basename(dirname(path)))) + 1;
    rows.push({ relevant, rank, ms: performance.now() - start });
  }
  await runtime.close();
  return rows;
}

function report(name, rows, least) {
  const hits = [1, 10].map(
    (limit) => rows.filter(({ rank }) => rank > 0 && rank <= limit).length / rows.length,
  );
  const median = rows.map(({ ms }) => ms).sort((a, b) => a - b)[rows.length >> 1];
  const missed = least?.some((value, index) => hits[index] < value);
  if (missed) process.exitCode = 1;
  const target = least ? [least.map((value) => `≥ ${value.toFixed(2)}`).join(", "), resultOf(!missed)] : [];
  return [
    name,
    count(rows.length),
    ...hits.map((share) => share.toFixed(3)),
    `${count(median)} ms`,
    ...target,
  ];
}
