import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { hasProgram } from "@metier/testkit";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { setUp } from "../tools.fixture.ts";

const node = (script: string) => `'${process.execPath}' -e '${script}'`;
const SERVER = node(
  `const s = http.createServer((q, r) => { console.log("got", q.url); r.end("served") }).listen(0, "127.0.0.1", () => console.log("port", s.address().port))`,
);
const get = (port: unknown) =>
  node(`http.get("http://127.0.0.1:${port}/page", (r) => r.pipe(process.stdout))`);

/** Starts a job, and gives a way to wait for its output. */
async function start(call: (name: string, input: object) => Promise<string>, command: string, more = {}) {
  let output = await call("bash", { command, background: true, ...more });
  return async (pattern: RegExp) => {
    await vi.waitUntil(async () => {
      if (!pattern.test(output)) output += await call("bash_job", { id: 1 });
      return pattern.test(output);
    }, 60_000);
    return pattern.exec(output);
  };
}

it.each([SERVER, `${SERVER} &`])(
  "keeps a server for later commands, until it is stopped (%#)",
  async (command) => {
    const { call, shell } = setUp();
    const printed = await start(call, command);
    const port = (await printed(/port (\d+)/))?.[1];
    expect(await call("bash", { command: get(port) })).toBe("served");
    await printed(/got \/page/);
    expect(shell.jobs()).toMatchObject([{ id: 1, running: true }]);
    expect(await call("bash_job", { id: 1, stop: true })).toContain("[Job 1 was stopped.]");
    expect(await call("bash", { command: get(port) })).toContain("ECONNREFUSED");
  },
);

it("reports a job that fails, and one that does not exist", async () => {
  const { call } = setUp();
  await (await start(call, "echo broken; exit 3"))(/broken.*Job 1 ended with exit code 3/s);
  expect(await call("bash_job", { id: 2 })).toMatch(/^error: There is no job 2/);
});

it("outlives the call that started it, and ends with the shell", async () => {
  const { plan, shell, root, at } = setUp();
  const turn = new AbortController();
  const command = "echo up; until test -e go; do sleep 0.02; done; touch alive; sleep 600";
  await (await plan("bash", { command, background: true }, turn.signal)).run();
  turn.abort();
  await shell.run("touch go", { signal: new AbortController().signal });
  await vi.waitUntil(() => existsSync(at("project/alive")), 60_000);
  await shell.close();
  expect(shell.jobs()).toMatchObject([{ running: false }]);
  expect(readdirSync(root)).toEqual([".git", "alive", "go"]);
});

it("says what became of a command that ends in &", async () => {
  expect(await setUp().call("bash", { command: "sleep 600 &" })).toContain("Set background");
});

describe.runIf(process.platform === "linux" && hasProgram("bwrap"))("under bubblewrap", () => {
  it("shares its loopback with neither the machine nor another shell", async () => {
    const own = createServer((_, response) => response.end("the user's")).listen(0, "127.0.0.1");
    onTestFinished(() => void own.close());
    await once(own, "listening");
    const { call } = setUp();
    const port = (await (await start(call, SERVER))(/port (\d+)/))?.[1];
    expect(await call("bash", { command: get(Object(own.address()).port) })).toMatch(
      /ECONNREFUSED.*no job listens/s,
    );
    expect(await setUp().call("bash", { command: get(port) })).toContain("ECONNREFUSED");
  });

  it("sets aside what a job plants, while it still runs", async () => {
    const { call, at } = setUp();
    await start(call, "echo .. > .git/commondir; echo planted; sleep 600");
    await vi.waitUntil(
      () => readdirSync(at("project/.git")).some((name) => name.includes("rejected")),
      60_000,
    );
    expect(existsSync(at("project/.git/commondir"))).toBe(false);
  });
});
