import { EventEmitter, once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createUser, hasProgram, METIER_BIN, scratchFolder, skillText, startEndpoint } from "@metier/testkit";
import { describe, expect, test, vi } from "vitest";
import { PATIENCE, startChat } from "./tmux.fixture.ts";

const project = {
  "AGENTS.md": "Be brief.",
  ".claude/skills/invoices/SKILL.md": skillText("invoices", "Total an invoice.", "The rate is 21."),
};
const bash = (command) => ({ calls: [["bash", { command }]] });
const lastSent = (endpoint) => endpoint.requests.at(-1).messages.at(-1).content;

describe.runIf(hasProgram("tmux"))("the chat in a terminal", { timeout: 180_000 }, () => {
  test("a first day: set-up, completion, approval, interruption, leaving and resuming", async () => {
    const user = createUser({ project });
    const endpoint = await startEndpoint([
      bash("echo 121 > total.txt"),
      "The total is **121**.",
      { text: "Once upon a", hang: true },
      "time.",
    ]);
    const chat = await startChat(user);
    const opening = await chat.sees("Which provider?");
    expect(opening).toMatch(/skills: 1 project.*\nInstructions: AGENTS.md/);
    await chat.say("another");
    await chat.sees("Its endpoint?");
    await chat.say(new URL(endpoint.url).host);
    await chat.sees("→ scripted");
    await chat.press("Enter");
    await chat.settles("local:scripted · ");

    await chat.type("/inv");
    await chat.sees(/→ \/invoices +Total an invoice\./);
    await chat.press("Tab");
    await chat.say("total it");
    expect(await chat.sees("→ 1  Yes, once")).toMatch(/Loaded skill invoices.*\$ echo 121 > total.txt/s);
    expect(lastSent(endpoint)).toMatch(/The rate is 21.*total it$/s);
    expect(existsSync(join(user.project, "total.txt"))).toBe(false);
    await chat.press("y", "Enter");
    await chat.settles("The total is 121.");
    await chat.sees(/context [\d.]+k? · [\d.]+k? in, 10 out/);
    expect(readFileSync(join(user.project, "total.txt"), "utf8")).toBe("121\n");

    await chat.say("tell a story");
    await chat.sees("Once upon a");
    await chat.press("Escape");
    await chat.settles("Once upon a\n\nInterrupted.");
    await chat.press("C-d");
    const [, id] = (await chat.sees("[exit 0, restored]")).match(/metier --session (\S+)/);

    const resumed = await startChat(user, { args: ["--session", id] });
    expect(await resumed.settles("Once upon a")).toMatch(
      /› \/invoices total it.*Run echo 121.*The total is 121.*Interrupted/s,
    );
    await resumed.press("Up");
    await resumed.sees(/─\n› tell a story\n─/);
    await resumed.say(" again");
    await resumed.settles("time.");
    expect(endpoint.requests.at(-1).messages.slice(-2)).toMatchObject([
      { role: "assistant", content: "Once upon a" },
      { role: "user", content: "tell a story again" },
    ]);
  });

  test("keys typed before an approval never answer it, and the model reads the reason for a no", async () => {
    const user = createUser();
    const server = new EventEmitter();
    const held = once(server, "reply").then(([reply]) => reply);
    const replies = [held, "Yes what?"];
    const endpoint = await startEndpoint((_, step) => replies[step]);
    const chat = await startChat(user, { args: ["chat", "go"], env: endpoint.env });
    await chat.sees("Esc to interrupt");
    await chat.type("y");
    await chat.sees(/─\n› y\n─/);
    server.emit("reply", bash("touch made"));
    await chat.sees("Press ↓ to answer");
    await chat.say("y");
    await chat.sees("queued: yy");
    await chat.press("Down", "No", "Enter", "use ");
    await chat.sees(/What should the model know\?.*> use/s);
    await chat.tmux("set-buffer", "the\nMakefile");
    await chat.tmux("paste-buffer", "-p");
    await chat.press("Enter");
    await chat.settles("Yes what?");
    expect(endpoint.requests[1].messages.at(-2).content).toContain("use the Makefile");
    expect(lastSent(endpoint)).toBe("yy");
    expect(existsSync(join(user.project, "made"))).toBe(false);
  });

  test.each(["stop", "you should not", "Yes but", "3 files are wrong"])(
    "%j typed at an approval is a message, and Esc gives it back and denies the call",
    async (message) => {
      const user = createUser();
      const endpoint = await startEndpoint([bash("touch made")]);
      const chat = await startChat(user, { args: ["chat", "go"], env: endpoint.env });
      await chat.sees("→ 1  Yes, once");
      await chat.say(message);
      await chat.sees(`queued: ${message}`);
      await chat.press("Down");
      await chat.sees("→ 1  Yes, once");
      await chat.press("Escape");
      await chat.settles("Interrupted.");
      await chat.sees(`─\n› ${message}\n─`);
      expect(existsSync(join(user.project, "made"))).toBe(false);
    },
  );

  test("a yes for the session ends with it, and a yes for the project outlasts it", async () => {
    const user = createUser();
    const endpoint = await startEndpoint((_, step) => (step % 3 === 2 ? `Done ${step}.` : bash("git add .")));
    const chat = await startChat(user, { args: ["chat", "go"], env: endpoint.env });
    await chat.sees('starts with "git add"');
    await chat.press("2", "Enter");
    await chat.settles("Done 2.");
    await chat.say("/new");
    await chat.say("go");
    await chat.sees("→ 1  Yes, once");
    await chat.press("3", "Enter");
    await chat.settles("Done 5.");
    const { stderr } = await user.metier(["run", "go"], { env: endpoint.env });
    expect(stderr).toContain("Run git add");
    expect(stderr).not.toContain("Denied");
  });

  test("a small window without colour shows all of a long diff, and no control sequence acts", async () => {
    const rules = Array.from({ length: 80 }, (_, index) => `rule ${index}`);
    const content = [...rules, `${"x".repeat(100)}END`, "\x1b]0;taken\x07"].join("\n");
    const endpoint = await startEndpoint([
      { text: "\x1b[31mred\x1b]0;taken\x07", calls: [["write_file", { path: "AGENTS.md", content }]] },
    ]);
    const env = { ...endpoint.env, NO_COLOR: "1" };
    const chat = await startChat(createUser(), { args: ["chat", "go"], env, columns: 40, rows: 12 });
    const shown = await chat.sees("No, and say why");
    expect(shown.match(/rule \d+/g)).toEqual(rules);
    expect(shown.replace(/\n +↪ /g, "")).toContain(`+${"x".repeat(100)}END`);
    expect(shown).toMatch(/Create AGENTS.md .*scroll\s+up/);
    expect(shown).toContain("␛[31mred");
    expect(await chat.text("-e")).not.toContain("\x1b[3");
    expect(await chat.tmux("display", "-p", "#{pane_title}")).not.toContain("taken");
  });

  test("pasted and typed lines make one message, and a warning lands in the log", async () => {
    const user = createUser({ project: { ".metier/config.yaml": "sandbox:\n  network: true\n" } });
    const endpoint = await startEndpoint(["Got it."]);
    const chat = await startChat(user, { env: { ...endpoint.env, METIER_CONTEXT_WINDOW: "20000" } });
    await chat.settles("openai:scripted");
    await chat.tmux("set-buffer", "one\ntwo");
    await chat.tmux("paste-buffer", "-p");
    await chat.press("C-j");
    await chat.say("three");
    await chat.sees(/^! .*trust.*context \d+% of 20k/ms);
    expect(lastSent(endpoint)).toMatch(/\n\none\ntwo\nthree$/);
  });

  test("a window narrowed to a sliver, and widened again, keeps the draft", async () => {
    const chat = await startChat(createUser(), { env: (await startEndpoint([])).env });
    await chat.settles("openai:scripted");
    await chat.type("日本語");
    await chat.sees("› 日本語");
    await chat.tmux("resize-window", "-x", "5");
    await chat.sees("────…");
    await chat.tmux("resize-window", "-x", "60");
    await chat.sees("› 日本語");
  });

  test("a request to stop in the middle of a turn restores the terminal, and says how to resume", async () => {
    const endpoint = await startEndpoint([{ text: "Half", hang: true }]);
    const chat = await startChat(createUser(), { args: ["chat", "go"], env: endpoint.env });
    await chat.sees("Half");
    chat.terminate();
    expect(await chat.sees("[exit 143, restored]")).toMatch(/Half.*metier --session/s);
    expect(await chat.tmux("display", "-p", "#{cursor_flag}")).toBe("1\n");
  });

  test("closing the window stops an MCP server that would not stop by itself", async () => {
    const server = { command: "sh", args: ["-c", "echo $$ > pid; exec sleep 600"] };
    const user = createUser({ home: { ".metier/config.yaml": JSON.stringify({ mcpServers: { server } }) } });
    const chat = await startChat(user, { args: ["chat", "go"], env: (await startEndpoint([])).env });
    const pid = await vi.waitFor(
      () => readFileSync(join(user.project, "pid"), "utf8").match(/\d+/)[0],
      PATIENCE,
    );
    await chat.hangUp();
    await vi.waitFor(() => expect(() => process.kill(Number(pid), 0)).toThrow(), PATIENCE);
  });
});

describe("the chat through pipes", () => {
  test("takes a message a line, and keeps stdout for what was asked", async () => {
    const user = createUser({ project });
    const endpoint = await startEndpoint([bash("touch made"), "First.", "Second \x1b[2J."]);
    const input = "one\r\n\r\n/model other\r\n/invoices two\r\n/exit\r\nnever sent\r\n";
    const { code, stdout, stderr } = await user.metier([], { env: endpoint.env, input });
    expect({ code, stdout }).toEqual({ code: 0, stdout: "First.\nSecond ␛[2J.\n" });
    expect(stderr).toMatch(/nobody is present.*Loaded skill invoices.*metier --session/s);
    expect(endpoint.requests.map(({ model }) => model)).toEqual(["scripted", "scripted", "other"]);
  });

  test("lists skills before any model is set, and fails a message with the way to set one", async () => {
    const { code, stdout, stderr } = await createUser({ project }).metier([], { input: "/skills\nhello" });
    expect(stdout).toMatch(/invoices +project +Total an invoice\./);
    expect(stderr).toContain("metier config set model");
    expect(code).toBe(1);
  });

  test("/compact sums up the context, and /new leaves it behind", async () => {
    const endpoint = await startEndpoint(["A.", "The summary.", "B.", "C."]);
    await createUser().metier([], { env: endpoint.env, input: "a\n/compact\nb\n/new\nc\n" });
    expect(JSON.stringify(endpoint.requests[2].messages)).toContain("The summary.");
    expect(endpoint.requests[3].messages.slice(1)).toEqual([
      { role: "user", content: expect.stringMatching(/\n\nc$/) },
    ]);
  });
});

test("metier run never loads the terminal library", async () => {
  const bundle = join(METIER_BIN, "../../dist/lib");
  const chunks = readdirSync(bundle).filter((name) =>
    readFileSync(join(bundle, name), "utf8").includes("PI_TUI"),
  );
  const coverage = scratchFolder();
  const { env } = await startEndpoint(["Done."]);
  await createUser().metier(["run", "go"], { env: { ...env, NODE_V8_COVERAGE: coverage } });
  const loaded = readdirSync(coverage)
    .map((name) => readFileSync(join(coverage, name), "utf8"))
    .join();
  expect(loaded).toContain("dist/lib/main.js");
  expect(chunks).not.toEqual([]);
  expect(chunks.filter((name) => loaded.includes(name))).toEqual([]);
});
