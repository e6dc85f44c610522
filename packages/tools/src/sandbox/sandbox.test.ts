import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { hasProgram, scratchFolder, writeFiles } from "@metier/testkit";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { setUp } from "../tools.fixture.ts";

const text = (path: string) => readFileSync(path, "utf8");

async function serve(where: { path: string } | { host: string; port: number }) {
  const server = createServer((_, response) => response.end("served")).listen(where);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const address = server.address();
  const target =
    typeof address === "string" ? { socketPath: address } : { host: "127.0.0.1", port: address?.port };
  return `'${process.execPath}' -e 'http.get(${JSON.stringify(target)}, (r) => r.pipe(process.stdout))'`;
}

describe.runIf(process.platform === "linux" && hasProgram("bwrap"))("under bubblewrap", () => {
  it("writes to the workspace, a private temporary folder and the cache, and nowhere else", async () => {
    const { run, at, shell, warnings } = setUp({ "notes.txt": "mine" });
    expect(await shell.isSandboxed()).toBe(true);
    const made = await run(
      'echo a > a && echo b > /tmp/kept-b && mkdir -p "$npm_config_cache" && echo c > "$npm_config_cache/c"',
    );
    expect(made).toEqual({ output: "", exitCode: 0, timedOut: false });
    expect((await run('cat a "$TMPDIR/kept-b" ~/notes.txt')).output).toBe("a\nb\nmine");
    expect(existsSync("/tmp/kept-b")).toBe(false);
    expect((await run("echo x > ~/notes.txt")).output).toMatch(/Read-only file system.*sandbox\.writable/s);
    expect(
      (await run("test -w /etc || test -w /usr || test -w /proc/sys/kernel/core_pattern")).exitCode,
    ).toBe(1);
    await shell.close();
    expect(text(at(".metier/cache/sandbox/npm/c"))).toBe("c\n");
    expect(warnings).toEqual([]);
  });

  it("gives no capability, even to root, and shows no other process", async () => {
    const { output } = await setUp().run(
      `grep CapEff /proc/self/status; test -e /proc/${process.pid}/environ || echo alone`,
    );
    expect(output).toMatch(/CapEff:\s0+\nalone/);
  });

  it("hides credential stores and Metier's home, but not the skills in it", async () => {
    const { run } = setUp(
      {
        ".ssh/id": "inert",
        ".netrc": "inert",
        "dotfiles/aws/credentials": "inert",
        ".metier/sessions/1.jsonl": "inert",
        ".metier/skills/a/run.sh": "echo from-skill",
      },
      { links: { ".aws": "dotfiles/aws", "project/keys": ".ssh" } },
    );
    const { output } = await run("grep -rs inert ~ keys/; sh ~/.metier/skills/a/run.sh");
    expect(output).toBe("from-skill\n");
  });

  it("gives npm the user's registry but not their token", async () => {
    const { run } = setUp({
      ".npmrc":
        "registry=https://npm.example/\n//npm.example/:_authToken=inert\n@a:registry=https://u:inert@npm.example/",
    });
    expect((await run('cat ~/.npmrc "$npm_config_userconfig"')).output).toBe("registry=https://npm.example/");
  });

  it("reaches a skills folder through a link inside a hidden folder", async () => {
    const { run } = setUp({ "dotfiles/a/SKILL.md": "body" }, { links: { ".metier/skills": "dotfiles" } });
    expect((await run("cat ~/.metier/skills/a/SKILL.md")).output).toBe("body");
  });

  it("keeps a private workspace apart from its hidden neighbours", async () => {
    const { run } = setUp(
      {
        "runs/1/view/a/SKILL.md": "mine",
        "runs/1/view/a/evals/e.json": "inert",
        "runs/2/view/a/SKILL.md": "inert",
      },
      {
        root: "runs/1/work",
        hidden: ["runs", "runs/1/view/a/evals"],
        skills: ["runs/1/view"],
        repository: false,
      },
    );
    expect((await run("grep -rs inert ~; cat ../view/a/SKILL.md > out; cat out")).output).toBe("mine");
  });

  it("has no network until a call or the setting gives it", async () => {
    const get = await serve({ host: "127.0.0.1", port: 0 });
    const { run } = setUp();
    expect((await run(get)).output).toMatch(/ECONNREFUSED.*sandbox\.network/s);
    expect((await run(get, { network: true })).output).toBe("served");
    expect((await setUp({}, { sandbox: { network: true } }).run(get)).output).toBe("served");
  });

  it("hides other programs' sockets in the shared temporary folder", async () => {
    const get = await serve({ path: join(scratchFolder(), "service.sock") });
    const { run } = setUp();
    expect((await run(get, { network: true })).output).toContain("ENOENT");
    expect((await run(get, { outside: true })).output).toBe("served");
  });

  it("is widened by settings, though never to the skills or Metier's home", async () => {
    const { run } = setUp(
      { ".aws/config": "named", ".ssh/id": "inert", ".metier/a": "inert", ".claude/skills/a/SKILL.md": "" },
      { sandbox: { writable: ["~", "~/.aws", "~/.metier"] } },
    );
    const { output } = await run(
      "exec 2>/dev/null; touch ~/new && cat ~/.aws/config ~/.ssh/id ~/.metier/a; touch ~/.claude/skills/b || echo ' held'",
    );
    expect(output).toBe("named held\n");
  });

  it("says when a folder in the settings is missing", async () => {
    const { shell, warnings } = setUp({}, { sandbox: { writable: ["~/typo"] } });
    await shell.isSandboxed();
    expect(warnings).toEqual([expect.stringMatching(/typo, which does not exist/)]);
  });

  it("adds no note to a file that merely speaks of errors", async () => {
    expect(await setUp({ "project/log": "EROFS ENOTFOUND" }).call("bash", { command: "cat log" })).toBe(
      "EROFS ENOTFOUND",
    );
  });

  it.each([
    "FileNotFoundError",
    "ModuleNotFoundError",
    "filePermissions numberOfSteps",
    'Could not resolve "./a"',
  ])("does not blame the sandbox for %s", async (error) =>
    expect((await setUp().run(`echo '${error}'; exit 1`)).output).toBe(`${error}\n`),
  );

  it("lets file tools into its temporary folder, and no further", async () => {
    const { call, at } = setUp({ "notes.txt": "inert" });
    await call("bash", {
      command: `mkdir /tmp/out && echo made > /tmp/out/a && ln -s ${at("notes.txt")} /tmp/out/l`,
    });
    expect(await call("read_file", { path: "/tmp/out/a" })).toBe("made");
    expect(await call("grep", { pattern: ".", path: "/tmp/out" })).toBe("/tmp/out/a:1:made");
    expect(await call("glob", { pattern: "$TMPDIR/out/*" })).toBe("/tmp/out/a");
    expect(await call("read_file", { path: "/tmp/out/l" })).toContain("outside the workspace");
    expect(await call("read_file", { path: "$TMPDIR/../empty" })).toContain("outside the workspace");
    expect(await call("write_file", { path: "$TMPDIR/b", content: "typed" })).toContain("Created /tmp/b");
    expect(await call("bash", { command: "cat /tmp/b" })).toBe("typed");
  });

  it("shows a skill that was written while a job stood on its folder's placeholder", async () => {
    const { call, at } = setUp();
    await call("bash", { command: "echo up; sleep 600", background: true });
    await vi.waitUntil(() => existsSync(at("project/.agents")), 60_000);
    writeFiles(at("project"), { ".agents/skills/a/run.sh": "echo new" });
    expect(await call("bash", { command: "sh .agents/skills/a/run.sh" })).toBe("new");
  });

  it("runs outside when that was approved", async () => {
    const { run, at } = setUp();
    await run("echo x > ~/new", { outside: true });
    expect(text(at("new"))).toBe("x\n");
  });
});
