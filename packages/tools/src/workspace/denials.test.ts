import { chmodSync, existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { git, hasProgram, scratchFolder } from "@metier/testkit";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { setUp } from "../tools.fixture.ts";

const SECRETS = [".env", "app/(auth)/.env", "keys/a b.PEM", "vault/deep/x\ny", "cle\u0301", "shared/real"];
const guarded = (more = {}) =>
  setUp(
    {
      ...Object.fromEntries(SECRETS.map((path) => [`project/${path}`, "inert"])),
      "project/app/open": "plain",
      "project/dist/out": "built",
    },
    {
      denied: {
        read: ["project/**/.env", "project/**/*.pem", "project/vault/**", "project/clé"],
        write: ["project/dist"],
      },
      links: {
        alias: "project",
        "project/self": "project",
        "project/app/up": "project",
        "project/app/.env": "project/shared/real",
        ...Object.fromEntries(SECRETS.map((path, index) => [`project/link${index}`, `project/${path}`])),
      },
      ...more,
    },
  );

/** Ways to write the path of a denied file, from the project's root. */
const spellings = (root: string) =>
  fc
    .tuple(
      fc.constantFrom("", "./", `${root}/`, "../project/", "~/project/", "~/alias/"),
      fc.array(fc.constantFrom("./", "self/", "app/up/", "app/../", "keys/.././/"), { maxLength: 3 }),
      fc.constantFrom(...SECRETS, ...SECRETS.map((_, index) => `link${index}`), "app/.env", "clé"),
    )
    .map(([start, detours, name]) => start + detours.join("") + name);

it("lets no spelling of a denied path past a file tool", async () => {
  const { call, root } = guarded();
  const disguises = [
    (path: string) => path,
    (path: string) => `${path}/.`,
    (path: string) => path.replace(/[^/]+$/, "\u200b$&"),
    (path: string) => path.replace(/\.env$/, ".ENV").replace("a b", "a\u00a0b"),
  ];
  await fc.assert(
    fc.asyncProperty(spellings(root), fc.constantFrom(...disguises), async (spelling, disguise) => {
      const path = disguise(spelling);
      for (const [tool, input] of Object.entries({
        read_file: {},
        grep: { pattern: "." },
        glob: { pattern: "*" },
        write_file: { content: "x" },
        edit_file: { old_string: "inert", new_string: "x" },
      }))
        expect(await call(tool, { path, ...input })).toMatch(/^error: .* is denied/s);
    }),
    { seed: 1, numRuns: 60 },
  );
});

it("leaves denied files out of searches and listings, and read-only ones in", async () => {
  const { call } = guarded();
  expect(await call("grep", { pattern: "." })).toBe("app/open:1:plain\ndist/out:1:built");
  expect(await call("glob", { pattern: "self/**" })).toBe("self/app/open\nself/dist/out");
  expect(await call("read_file", { path: "app" })).toBe("(auth)/\nopen\nup/");
  expect(await call("write_file", { path: "self/dist/new", content: "" })).toContain("may not be changed");
  expect(await call("write_file", { path: "new/.env", content: "" })).toContain("is denied");
});

it("takes an escaped folder's name as it is, and a new rule from the next call", async () => {
  const read: string[] = [];
  const { call, workspace, at } = setUp({ "a [old] {x}/.env": "inert" }, { root: "a [old] {x}" });
  workspace.denied = () => ({ read, write: [] });
  expect(await call("read_file", { path: ".env" })).toBe("inert");
  read.push(`${at("a \\[old\\] \\{x\\}")}/**/.env`);
  expect(await call("read_file", { path: ".env" })).toContain("is denied");
});

it("refuses a command that names a denied file where no sandbox would close it", async () => {
  const command = "cat < './.env'";
  expect(await guarded().call("bash", { command, outside_sandbox: true })).toContain("is denied");
  if (process.platform === "linux")
    expect(await guarded({ env: { PATH: scratchFolder() } }).call("bash", { command })).toContain(
      "is denied",
    );
});

describe.runIf(process.platform === "linux" && hasProgram("bwrap"))("under bubblewrap", () => {
  it("lets no spelling of a denied path past a command", async () => {
    const { run, root, at } = guarded();
    const paths = fc
      .sample(spellings(root), { seed: 1, numRuns: 150 })
      .filter((path) => !path.endsWith("clé"));
    const quoted = paths.map((path) => `'${path}'`.replace("'~/", "~/'")).join(" ");
    const reads = `for path in ${quoted}; do cat "$path"; done 2>/dev/null`;
    expect((await run(reads, { outside: true })).output).toBe("inert".repeat(paths.length));
    const moves = "mv app moved; mv vault v; ln .env hard; chmod 644 .env; cp -r . /tmp/copy; echo x > .env";
    const { output } = await run(
      `${reads}; { ${moves}; rm -r dist; grep -r inert . /tmp/copy; } 2>/dev/null; cat dist/out`,
    );
    expect(output).toBe("built");
    for (const path of SECRETS) expect(readFileSync(at(`project/${path}`), "utf8")).toBe("inert");
  });

  it("asks before git prints its own copy of a denied file, and only then", async () => {
    const { plan, root } = guarded();
    const looks = async (command: string) => (await plan("bash", { command })).readOnly;
    git(root, "add", "app/open");
    expect(await looks("git show")).toBe(true);
    git(root, "add", "vault");
    git(root, "config", "core.fsmonitor", "touch planted; false");
    for (const line of [
      "show",
      "--no-pager log -p",
      "-C app show",
      "log -U1 --stat",
      "diff --cached",
      "diff HEAD~1",
      "status -sv",
      "blame --stat app/open",
    ])
      expect(await looks(`ls && git ${line}`), line).toBe(false);
    for (const line of [
      "status -sb",
      "-C app status",
      "diff",
      "log --oneline -n 5",
      "show --stat",
      "diff --cached --name-only",
    ])
      expect(await looks(`git ${line}`), line).toBe(true);
    expect(existsSync(`${root}/planted`)).toBe(false);
  });

  it("keeps git from printing a submodule's copy of a denied file, whatever its settings say", async () => {
    const { run, root, at } = setUp(
      { "project/lib/.env": "inert" },
      { denied: { read: ["project/**/.env"] } },
    );
    const commit = (folder: string) => {
      for (const args of [["init"], ["add", "."], ["commit", "-m", "Save"]]) git(folder, ...args);
    };
    for (const folder of [at("project/lib"), root]) commit(folder);
    writeFileSync(at("project/lib/.env"), "inert too");
    commit(at("project/lib"));
    git(root, "config", "diff.submodule", "diff");
    expect(git(root, "show")).toContain("+inert");
    const { output } = await run("git show; git diff");
    expect(output.match(/^\+Subproject commit/gm)).toHaveLength(2);
    expect(output).not.toContain("inert");
  });

  it("lets git work beside tracked files that are denied", async () => {
    const env = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "user.name", GIT_CONFIG_VALUE_0: "Kept" };
    const { run, root, at } = setUp(
      { "project/.env.example": "inert", "project/.env.sh": "inert too", "project/open": "a\n" },
      { denied: { read: ["project/.env.*"] }, env },
    );
    chmodSync(at("project/.env.sh"), 0o755);
    // Git reads a file that is as new as its index, whatever its size and time say.
    for (const name of [".env.example", ".env.sh"]) utimesSync(at(`project/${name}`), 1e9, 1e9);
    git(root, "add", ".");
    git(root, "commit", "-m", "first");
    const steps =
      "echo b >> open && git diff --name-only && git add -A && git status -s && git config user.name";
    expect(await run(`${steps}; cat .env.* 2>/dev/null; ./.env.sh 2>/dev/null`)).toMatchObject({
      output: "open\nM  open\nKept\n",
    });
  });

  it("says which rule was met, and keeps git from committing a denied file as emptied", async () => {
    const { call, run, root } = guarded();
    git(root, "add", ".");
    git(root, "commit", "-m", "first");
    expect(await call("bash", { command: "cat .env" })).toMatch(/Permission denied.*approval\.deny/s);
    git(root, "rm", "--cached", "--quiet", "shared/real");
    expect((await run("git add shared")).output).toContain("':!<path>'");
    git(root, "reset", "--quiet");
    await run("echo more >> app/open; git -c user.name=a -c user.email=a@example.com commit -am second");
    for (const path of SECRETS) expect(git(root, "show", `HEAD:${path}`)).toBe("inert");
  });
});
