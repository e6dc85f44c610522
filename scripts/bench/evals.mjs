// Reads every evals/evals.json below a folder, after a build: node scripts/bench/evals.mjs <corpus folder>
import { readdirSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { MIN_CASES, readSuite } from "../../packages/evals/dist/index.js";
import { count, printTable, resultOf } from "./table.mjs";

const LEAST_READ = 0.97;

if (!process.argv[2]) {
  console.error("Usage: node scripts/bench/evals.mjs <corpus folder>");
  process.exit(2);
}
const corpus = resolve(process.argv[2]);
const files = readdirSync(corpus, { recursive: true })
  .filter((path) => (sep + path).endsWith(join(sep, "evals", "evals.json")))
  .map((path) => join(corpus, path));

const suites = [];
for (const file of files) {
  try {
    suites.push(readSuite(file, { root: dirname(dirname(file)) }));
  } catch (error) {
    console.log(`Refused: ${error.message.replace(file, relative(corpus, file))}\n`);
  }
}

const cases = suites.flatMap((suite) => suite.cases);
const share = suites.length / (files.length || 1);
const casesWith = (test) => count(cases.filter(test).length);
printTable(
  ["Measure", "Figure", "Target"],
  [
    ["Files read", `${suites.length} of ${files.length}`, `97%: ${resultOf(share >= LEAST_READ)}`],
    [
      `Files with fewer than ${MIN_CASES} cases`,
      suites.filter((suite) => suite.cases.length < MIN_CASES).length,
    ],
    ["Files with a field that is not read", suites.filter(({ warnings }) => warnings.length > 0).length],
    ["Cases read", count(cases.length)],
    ["Cases skipped", suites.flatMap(({ skipped = [] }) => skipped).length],
    ["Cases that must load the skill", casesWith(({ load }) => load?.expected === true)],
    ["Cases that must leave it unloaded", casesWith(({ load }) => load?.expected === false)],
    ["Cases that must run a script", casesWith(({ scripts }) => scripts)],
    ["Assertions for the grader", count(cases.flatMap(({ assertions }) => assertions).length)],
    ["Exact checks on the answer", count(cases.flatMap(({ checks }) => checks).length)],
  ],
);
process.exitCode = share >= LEAST_READ ? 0 : 1;
