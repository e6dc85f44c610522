// Shows that folding a ledger takes time in proportion to its rows. Run `npm run build` first.
import { foldLedger, formatRow, growingLedger, wordingHash } from "../../packages/skills/dist/index.js";
import { count, printTable, resultOf, times } from "./table.mjs";

const SIZES = [12_500, 100_000];
const REPEATS = 5;
// A quadratic fold would take 8 times as long a row at the largest size as at the smallest.
const WORST_GROWTH = 2;

/** `size` rows over `facts` facts: each is created, corroborated by new sessions, and now and then reworded. */
function rowsOf(size, facts) {
  return Array.from({ length: size }, (_, index) => {
    const [fact, round] = [index % facts, Math.floor(index / facts)];
    const statement = `Run step ${Math.floor(round / 20_000)} of task ${fact} before the build.`;
    const at = new Date(Date.UTC(2025, 0, 1) + index * 1_000).toISOString();
    const row = { v: 1, id: `build-${fact}`, session: `s${index}`, at, quote: "the build failed without it" };
    if (round === 0) return formatRow({ ...row, op: "create", topic: "build", statement });
    if (round % 20_000 === 0) return formatRow({ ...row, op: "update", statement });
    return formatRow({ ...row, op: "corroborate", of: wordingHash(statement) });
  });
}

// 7,919 is a prime that divides no size, so striding by it visits every row once.
const scattered = (rows) => rows.map((_, index) => rows[(index * 7_919) % rows.length]);

const SHAPES = {
  "Five rows a fact": (size) => rowsOf(size, size / 5),
  "One fact": (size) => rowsOf(size, 1),
  "Out of order": (size) => scattered(rowsOf(size, size / 5)),
};

/** Processor time, which other work on the machine disturbs less than the clock. */
function timeOf(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1_000;
}

function fastest(work) {
  return Math.min(...Array.from({ length: REPEATS }, () => timeOf(work)));
}

const table = [];
for (const [shape, make] of Object.entries(SHAPES)) {
  const texts = SIZES.map((size) => make(size).join("\n"));
  const largest = texts.at(-1);
  const [problem] = foldLedger(largest, 3).problems;
  if (problem) throw new Error(`Line ${problem.line} of "${shape}" was skipped: ${problem.message}`);

  const spent = texts.map((text) => fastest(() => foldLedger(text, 3)));
  const growth = spent.at(-1) / SIZES.at(-1) / (spent[0] / SIZES[0]);
  const parsing = fastest(() => largest.split("\n").map((line) => JSON.parse(line)));
  const met = growth <= WORST_GROWTH;
  const figures = [...spent.map((ms) => `${count(ms)} ms`), times(spent.at(-1) / parsing), times(growth)];
  table.push([shape, ...figures, `≤ ${WORST_GROWTH}×`, resultOf(met)]);
  if (!met) process.exitCode = 1;
}
const sizes = SIZES.map((size) => `${count(size)} rows`);
printTable(["Ledger", ...sizes, "Against `JSON.parse`", "Growth", "Target", "Result"], table);

// `learn` asks for the facts several times a session, each time with that session's rows added.
const learned = rowsOf(50_020, 10_000);
const [ledger, added] = [learned.slice(0, 50_000).join("\n"), learned.slice(50_000)];
const factsOf = growingLedger(3);
const whole = timeOf(() => factsOf(ledger));
const again = fastest(() => factsOf([ledger, ...added].join("\n")));
printTable(
  ["Learning on 50,000 rows", "First fold", "Each later one", "Ratio"],
  [["With 20 new rows", `${count(whole)} ms`, `${count(again)} ms`, times(again / whole)]],
);
