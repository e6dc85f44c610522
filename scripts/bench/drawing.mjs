// Streams a long reply into the chat in tmux, and compares the processor time at its end with that at its start.
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "../workspace.mjs";
import { printTable, resultOf, times } from "./table.mjs";

const [PARTS, PART_BYTES, BYTES_A_SECOND, PIECE] = [5, 40_000, 10_000, 100];
const WORST_RATIO = 1.5;
const REPLIES = {
  Sections: [
    "",
    "## Steps\n\nSome **bold** words, and more to fill a row.\n\n- one\n- two\n\n```js\ncall(1);\n```\n\n",
  ],
  "One code block": ["```js\n", "const total = rows.reduce((sum, row) => sum + row.price, 0);\n"],
  "One paragraph": ["", "Words that go on and on, with **no** end of a line. "],
};

if (process.platform !== "linux" || spawnSync("tmux", ["-V"]).error)
  console.log("Not measured. It needs tmux and Linux.\n");
else {
  const rows = [];
  for (const [name, [start, unit]] of Object.entries(REPLIES)) {
    const shares = await measure(start.padEnd(PARTS * PART_BYTES, unit));
    const [first, last] = [shares[0], shares.at(-1)];
    const percents = [first, last].map((share) => `${share.toFixed(0)}%`);
    rows.push([
      name,
      ...percents,
      times(last / first),
      `≤ ${WORST_RATIO}×`,
      resultOf(last / first <= WORST_RATIO),
    ]);
  }
  printTable(
    ["200 KB at 10 KB/s", "First 40 KB, of a core", "Last 40 KB", "Ratio", "Target", "Result"],
    rows,
  );
}

/** The percentage of a core that the chat takes during each part of a reply. */
async function measure(reply) {
  const home = mkdtempSync(join(tmpdir(), "metier-drawing-"));
  const server = createServer((request, response) =>
    request.method === "POST" ? server.emit("asked", response) : response.writeHead(404).end(),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = `http://127.0.0.1:${server.address().port}/v1`;
  const env = { PATH: process.env.PATH, HOME: home, OPENAI_BASE_URL: address, METIER_MODEL: "scripted" };
  const tmux = (...words) =>
    execFileSync("tmux", ["-u", "-S", join(home, "tmux"), "-f", "/dev/null", ...words], { cwd: home, env });
  const chat = [process.execPath, join(root, "apps/cli/bin/metier.mjs"), "chat", "go"];
  const pid = Number(tmux("new-session", "-d", "-x", "100", "-y", "40", "-P", "-F", "#{pane_pid}", ...chat));
  try {
    const [response] = await once(server, "asked", { signal: AbortSignal.timeout(60_000) });
    response.writeHead(200, { "content-type": "text/event-stream" });
    const shares = [];
    for (let part = 0; part < PARTS; part++) {
      const before = ticksOf(pid);
      await stream(response, reply.slice(part * PART_BYTES, (part + 1) * PART_BYTES));
      shares.push((ticksOf(pid) - before) / (PART_BYTES / BYTES_A_SECOND));
    }
    return shares;
  } finally {
    process.kill(pid, "SIGKILL");
    server.close().closeAllConnections();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function stream(response, text) {
  const started = performance.now();
  for (let at = 0; at < text.length; at += PIECE) {
    const delta = { content: text.slice(at, at + PIECE) };
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta }] })}\n\n`);
    await sleep(Math.max(0, started + (1000 * (at + PIECE)) / BYTES_A_SECOND - performance.now()));
  }
}

/** Processor time so far, in hundredths of a second. */
function ticksOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
  return Number(fields[11]) + Number(fields[12]);
}
