// Runs 50 chats at once in the built companion, searches its library, and draws a long answer. Run `npm run build` first.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ANSWER_BYTES, measureAnswer } from "./companion/answer.mjs";
import { CHATS, measureChats } from "./companion/chats.mjs";
import { measureSearch } from "./companion/search.mjs";
import { gnuTime } from "./race/launch.mjs";
import { makeHome } from "./race/library.mjs";
import { count, printTable, resultOf } from "./table.mjs";

const SIZES = (process.argv[2] ?? "20,1000,10000").split(",").map(Number);
const MOST_MB = 300;
const MOST_DRAWING_MS = 1_000;

const interruption = new AbortController();
process.once("SIGINT", () => interruption.abort(new Error("Interrupted.")));

const [chatRows, searchRows, answerRows] = [[], [], []];
for (const size of SIZES) {
  console.error(`Running the companion with ${count(size)} skills…`);
  const home = mkdtempSync(join(tmpdir(), "metier-companion-"));
  try {
    makeHome(home, size);
    const { list, first, search, command, found } = await measureSearch(home, interruption.signal);
    const spent = [list, first, search].map((ms) => `${count(ms)} ms`);
    searchRows.push([count(size), ...spent, `${(search / command).toFixed(2)}×`, found]);

    if (size === SIZES[0]) answerRows.push(...rowsOfAnswer(await measureAnswer(home, interruption.signal)));

    // The hardest start: every chat waits for the library to be read and indexed.
    rmSync(join(home, ".metier"), { recursive: true, force: true });
    const { mixedUp, memory, ms } = await measureChats(home, interruption.signal);
    const met = mixedUp === 0 && (gnuTime ? memory < MOST_MB : undefined);
    const figures = [`${count(ms)} ms`, `${mixedUp} of ${CHATS}`, memory && `${count(memory)} MB`];
    chatRows.push([count(size), ...figures, `none, < ${MOST_MB} MB`, resultOf(met)]);
    if (met === false) process.exitCode = 1;
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
printTable(["Skills", `${CHATS} chats`, "Mixed up", "Peak memory", "Target", "Result"], chatRows);
printTable(["Skills", "List", "First search", "Search", "Against the command", "Found"], searchRows);
printTable(
  [`A ${ANSWER_BYTES / 1000} KB answer`, "Drawn in", "The page's processor time", "Target", "Result"],
  answerRows,
);

function rowsOfAnswer(times) {
  return ["streamed", "opened"].map((how) => {
    const { ms, processor } = times?.[how] ?? {};
    // The time to the last words also holds the server's reading of 22,500 events, so the page's own is judged.
    const met = times && processor < MOST_DRAWING_MS;
    if (met === false) process.exitCode = 1;
    const spent = [ms, processor].map((each) => each && `${count(each)} ms`);
    return [how, ...spent, `< ${count(MOST_DRAWING_MS)} ms`, resultOf(met)];
  });
}
