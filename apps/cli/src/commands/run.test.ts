import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createUser, METIER_BIN, skillText, startEndpoint } from "@metier/testkit";
import { expect, test, vi } from "vitest";

const SKILL = ".claude/skills/invoices";
const home = {
  [`${SKILL}/SKILL.md`]: skillText(
    "invoices",
    "Total an invoice.",
    "Read references/tax.md, then run scripts/total.sh.",
  ),
  [`${SKILL}/references/tax.md`]: "The rate is 21.",
  [`${SKILL}/scripts/total.sh`]: 'echo "total=$((100 + $1)) key=$OPENAI_API_KEY."',
};

test("the main job: a catalog without bodies, a skill loaded, its reference read, its script run, the answer", async () => {
  const user = createUser({ home });
  const endpoint = await startEndpoint(({ messages }, step) => {
    const last = messages.at(-1).content;
    const folder = messages[3]?.content.match(/\/[^\s"]+\/invoices/)[0];
    if (step === 0) return { text: "Let me look.", calls: [["skill", { name: "invoices" }]] };
    if (step === 1) return { calls: [["read_file", { path: `${folder}/references/tax.md` }]] };
    if (step === 2)
      return { calls: [["bash", { command: `sh ${folder}/scripts/total.sh ${last.match(/is (\d+)/)[1]}` }]] };
    return last.match(/total=.*/)[0];
  });
  const env = { ...endpoint.env, OPENAI_API_KEY: "the-key" };
  const { code, stdout, stderr } = await user.metier(["run", "total my invoice", "--allow", "bash"], { env });

  expect({ code, stdout }).toEqual({ code: 0, stdout: "total=121 key=.\n" });
  expect(stderr).toContain("Loaded skill invoices");
  const [first, second] = endpoint.requests.map(({ messages }) => messages);
  expect(first.map(({ role }) => role)).toEqual(["system", "user"]);
  expect(first[0].content).toContain("- invoices: Total an invoice.");
  expect(JSON.stringify(endpoint.requests[0])).not.toContain("references/tax.md");
  expect(second.at(-1).content).toContain("then run scripts/total.sh");
  expect(second.at(-1).content).not.toContain("The rate is");
});

test("with nobody present a write is denied, the model is told, and the run goes on", async () => {
  const user = createUser();
  const write = { calls: [["write_file", { path: "out.txt", content: "x" }]] };
  const endpoint = await startEndpoint([write, "could not", write, "done"]);
  const denied = await user.metier(["run", "write it"], endpoint);
  expect(denied).toMatchObject({
    code: 0,
    stdout: "could not\n",
    stderr: expect.stringContaining("--allow 'write_file'"),
  });
  expect(existsSync(join(user.project, "out.txt"))).toBe(false);
  await user.metier(["run", "--auto", "write it"], endpoint);
  expect(existsSync(join(user.project, "out.txt"))).toBe(true);
});

test("reads the prompt from stdin, and prints one event a line", async () => {
  const { env, requests } = await startEndpoint(["one", "two"]);
  const user = createUser({ home });
  const { stdout } = await user.metier(["run", "--json"], { env, input: "\ufeff/invoices for May\r\n" });
  const events = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events.map(({ type }) => type)).toEqual(["session", "skill", "text", "reply", "end"]);
  await user.metier(["run", "review", "-"], { env, input: "the diff" });
  expect(requests[1].messages[1].content).toMatch(/<\/environment>\n\nreview\n\nthe diff$/);
});

test("refuses more input than any model takes", async () => {
  const { code, stderr } = await createUser().metier(["run"], { input: "y".repeat(8 * 2 ** 20 + 1) });
  expect([code, stderr]).toEqual([2, expect.stringContaining("over 8 MiB")]);
});

test("control sequences in an answer never reach the terminal", async () => {
  const endpoint = await startEndpoint(["a\x1b]0;title\x07b\x9b2Jc\rd"]);
  const { stdout } = await createUser().metier(["run", "go"], endpoint);
  expect(stdout).toBe("a␛]0;title␇b\ufffd2Jc␍d\n");
});

test("a broken skill is named and stops nothing", async () => {
  const user = createUser({ project: { ".agents/skills/bad/SKILL.md": "" } });
  const result = await user.metier(["run", "go"], await startEndpoint(["fine"]));
  expect(result).toMatchObject({
    code: 0,
    stdout: "fine\n",
    stderr: expect.stringContaining(".agents/skills/bad/SKILL.md"),
  });
});

test("a run killed inside a tool call continues with a history that a provider accepts", async () => {
  const user = createUser();
  const { env, requests } = await startEndpoint([
    { calls: [["bash", { command: "touch started; sleep 30" }]] },
    "back",
  ]);
  const child = spawn(process.execPath, [METIER_BIN, "run", "--allow", "bash", "wait"], {
    cwd: user.project,
    env: { ...user.env, ...env },
  });
  await vi.waitUntil(() => existsSync(join(user.project, "started")), 60_000);
  child.kill("SIGKILL");
  await once(child, "exit");

  expect(await user.metier(["run", "--continue", "go on"], { env })).toMatchObject({
    code: 0,
    stdout: "back\n",
  });
  expect(requests[1].messages.map(({ role }) => role)).toEqual([
    "system",
    "user",
    "assistant",
    "tool",
    "user",
  ]);
  expect(JSON.parse((await user.metier(["sessions", "--json"])).stdout).sessions).toMatchObject([
    { title: "wait" },
  ]);
});

test.each([
  [["run", "go"], 1, "METIER_MODEL=ollama:"],
  [["run"], 2, "Give a task"],
  [["run", "go", "--allow", "npm test"], 2, "is not a grant"],
  [["run", "go", "--nope"], 2, "unknown option"],
  [["run", "go", "--session", "x"], 1, "There is no session x"],
  [["frobnicate"], 2, "unknown command"],
])("%j exits with %i and no stack trace", async (args, code, message) => {
  const result = await createUser().metier(args);
  expect(result).toEqual({ code, stdout: "", stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
});

test.each([
  ["English", 'Plan a "migration", then check it. ', "migration"],
  ["Chinese", "规划数据库迁移，并检查结果。", "数据库迁移"],
])(
  "a large library in %s, with every tool, fits a first request of 20,000 bytes",
  async (_, sentence, task) => {
    const ids = Array.from({ length: 120 }, (_, index) => `${task.repeat(5)}-${index}`);
    const files = ids.map((id) => [`.agents/skills/${id}/SKILL.md`, skillText(id, sentence.repeat(70))]);
    const endpoint = await startEndpoint(["Done."]);
    await createUser({ home: Object.fromEntries(files) }).metier(["run", task], { env: endpoint.env });
    const [request] = endpoint.requests;
    expect(request.messages.at(-1).content).toContain("<matching_skills>");
    expect(Buffer.byteLength(JSON.stringify(request))).toBeLessThanOrEqual(20_000);
  },
);
