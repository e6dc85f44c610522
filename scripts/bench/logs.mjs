// Reads 1 GB of session logs, against only parsing their lines. Run `npm run build` first.
import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  createReadStream,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { count, printTable, resultOf, times } from "./table.mjs";

const BYTES = 2 ** 30;
const REPEATS = 3;
const [WORST_RATIO, WORST_MB] = [1.5, 200];
const timestamp = "2026-01-02T03:04:05.000Z";
const OUTPUT = 'const café = await read("a/b.ts"); // a line of a tool\'s output\n'.repeat(4_000);

/** Each makes one step of a session: a tool call, its result, and the bookkeeping around them. */
const STEPS = {
  claude(id, skill, output) {
    const row = { parentUuid: id, isSidechain: false, cwd: "/work", sessionId: id, uuid: id, timestamp };
    const call = skill
      ? { name: "Skill", input: { skill } }
      : { name: "Bash", input: { command: "npm test" } };
    const usage = { input_tokens: 100, cache_read_input_tokens: 20_000, output_tokens: 70 };
    return [
      { ...row, type: "assistant", message: { id, content: [{ type: "tool_use", id, ...call }], usage } },
      {
        ...row,
        type: "user",
        message: { content: [{ type: "tool_result", tool_use_id: id, content: output }] },
      },
      { type: "tools-used", tools: [call.name], sessionId: id },
    ];
  },
  codex(id, skill, output) {
    const input = JSON.stringify({ cmd: skill ? `cat /skills/${skill}/SKILL.md` : "npm test" });
    return [
      ["response_item", { type: "function_call", name: "exec_command", call_id: id, arguments: input }],
      ["response_item", { type: "function_call_output", call_id: id, output }],
      [
        "event_msg",
        { type: "token_count", info: { last_token_usage: { input_tokens: 100, output_tokens: 70 } } },
      ],
    ].map(([type, payload]) => ({ timestamp, type, payload }));
  },
};

/** Each runs in a process of its own, so that its memory can be told. */
const PASSES = {
  async parse(home) {
    for (const path of readdirSync(home, { recursive: true }).filter((each) => each.endsWith(".jsonl")))
      for await (const line of createInterface({ input: createReadStream(join(home, path)) }))
        JSON.parse(line);
  },
  async read(home, { readLogs }) {
    const { logs, bytesRead } = await readLogs({ home, env: {}, cache: join(home, "cache") });
    return { bytesRead, loads: logs.flatMap(({ loads }) => loads).length };
  },
};

const [pass, folder] = process.argv.slice(2);
if (pass) {
  const agents = pass === "read" && (await import("../../packages/agents/dist/index.js"));
  const started = process.cpuUsage();
  const found = await PASSES[pass](folder, agents);
  // Processor time, of every thread, since other work on the machine does not add to it.
  const { user, system } = process.cpuUsage(started);
  console.log(
    JSON.stringify({ ...found, ms: (user + system) / 1000, mb: process.resourceUsage().maxRSS / 1024 }),
  );
} else {
  const home = mkdtempSync(join(tmpdir(), "metier-bench-"));
  try {
    compare(home);
  } finally {
    rmSync(home, { recursive: true });
  }
}

function compare(home) {
  const { loads, last } = writeLogs(home);
  const run = (name) => JSON.parse(execFileSync(process.execPath, [import.meta.filename, name, home]));
  const pairs = Array.from({ length: REPEATS }, () => {
    rmSync(join(home, "cache"), { recursive: true, force: true });
    return [run("parse"), run("read")];
  });
  const [parse, first] = [0, 1].map((side) => pairs.map((pair) => pair[side]).sort((a, b) => a.ms - b.ms)[0]);
  const added = `${JSON.stringify({ type: "user" })}\n`;
  appendFileSync(last, added);
  const second = run("read");
  const results = [
    first.loads === loads && first.ms <= WORST_RATIO * parse.ms && first.mb < WORST_MB,
    second.loads === loads && second.bytesRead === added.length,
  ];
  const figures = ({ ms, mb }) => [`${count(ms)} ms`, times(ms / parse.ms), `${count(mb)} MB`];
  printTable(
    ["Pass", "Processor time", "Against parsing", "Peak memory", "Bytes read", "Target", "Result"],
    [
      ["Only parsing each line", ...figures(parse)],
      [
        "First",
        ...figures(first),
        count(first.bytesRead),
        `≤ ${WORST_RATIO}×, < ${WORST_MB} MB`,
        resultOf(results[0]),
      ],
      [
        "Second, after one more line",
        ...figures(second),
        count(second.bytesRead),
        "only that line",
        resultOf(results[1]),
      ],
    ],
  );
  if (results.includes(false)) process.exitCode = 1;
}

/** Sessions of 20 to 2,000 steps, half for each agent. Most outputs are short, and one in 50 is up to 250 kB. */
function writeLogs(home) {
  let [bytes, loads, last] = [0, 0, ""];
  for (let session = 0; bytes < BYTES; session++) {
    const agent = session % 2 ? "codex" : "claude";
    const steps = Array.from(
      { length: session % 9 === 0 ? 2_000 : 20 + ((session * 37) % 200) },
      (_, step) => {
        const skill = step % 40 === 0 && `skill-${++loads % 200}`;
        const length = (step * 7_919) % (step % 50 === 49 ? OUTPUT.length : 4_000);
        return STEPS[agent](`${session}-${step}`.padStart(36, "0"), skill, OUTPUT.slice(0, length));
      },
    );
    const text = Buffer.from(
      steps.flatMap((lines) => lines.map((line) => `${JSON.stringify(line)}\n`)).join(""),
    );
    last = join(
      home,
      agent === "claude" ? ".claude/projects/work" : ".codex/sessions/2026/01/02",
      `${session}.jsonl`,
    );
    mkdirSync(dirname(last), { recursive: true });
    writeFileSync(last, text);
    bytes += text.length;
  }
  return { loads, last };
}
