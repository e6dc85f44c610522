import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ApprovalPolicy } from "@metier/core";
import { git, hasProgram, scratchFolder } from "@metier/testkit";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { setUp } from "../tools.fixture.ts";

const context = { signal: new AbortController().signal, messages: [] };
const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** Whether a line runs with nobody there to ask. */
function judge(rules: { grants: string[]; deny?: string[] }) {
  const { plan } = setUp();
  const policy = new ApprovalPolicy({ rules: () => rules });
  return async (command: string) => !(await policy.denial("bash", await plan("bash", { command }), context));
}

/** Whether real bash, given a line, runs `mark go`, where `mark` is a program that only notes its arguments. */
function marker() {
  const folder = scratchFolder({ mark: '#!/bin/sh\necho "$1" >> log\n', go: "" });
  chmodSync(join(folder, "mark"), 0o755);
  const log = join(folder, "log");
  return (line: string) => {
    rmSync(log, { force: true });
    spawnSync("bash", ["-c", `${line}\nwait`], {
      cwd: folder,
      env: { PATH: `${folder}:/usr/bin:/bin` },
      input: "",
    });
    return existsSync(log) && /^go$/m.test(readFileSync(log, "utf8"));
  };
}

const SPELLINGS = [
  "mark go",
  "./mark  go",
  "m\\ark 'go'",
  '"ma"rk g""o',
  "$'\\x6dark' go",
  "ma\\\nrk go",
  "A=1 mark go",
  ">/dev/null mark go",
  "{mark,go}",
  "m?rk go",
  "mark g?",
  "mark {go,}",
  "p=mark; $p go",
  "a=go; mark $a",
  "mark $(echo go)",
  "mark $none go",
  "env -u X A=1 mark go",
  "env -S 'mark go'",
  "command -- mark go",
  "nice -n 1 nohup mark go",
  "exec mark go",
  "$'mark\\0x' go",
  "echo go | xargs mark",
  "echo mark go | xargs env",
  "timeout -s KILL 5m mark go",
  "coproc mark go",
  "! mark go",
  "echo go | xargs -I % mark %",
  "echo mark | xargs -I% env % go",
  "find go -exec mark {} \\;",
  "hash -p ./mark other; other go",
  "x='a[$(mark go)]'; echo $((x))",
  'f() { "$@"; }; f mark go',
];
const NESTINGS: ((line: string) => string)[] = [
  (line) => `echo a; ${line}`,
  (line) => `true && ${line}`,
  (line) => `false || ${line}`,
  (line) => `echo a | ${line}`,
  (line) => `echo a # b\n${line}`,
  (line) => `echo a & ${line}`,
  (line) => `echo "$( ${line}\n)"`,
  (line) => `echo \${none:-$( ${line}\n)}`,
  (line) => `echo \`${line.replace(/[\\`$]/g, "\\$&")}\``,
  (line) => `cat <( ${line}\n)`,
  (line) => `cat <<E${line.length}\n$( ${line}\n)\nE${line.length}`,
  (line) => `( ${line}\n)`,
  (line) => `if true; then ${line}\nfi`,
  (line) => `for i in 1; do ${line}\ndone`,
  (line) => `case a in a) ${line}\n;; esac`,
  (line) => `time { ${line}\n}`,
  (line) => `eval ${quote(line)}`,
  (line) => `trap ${quote(line)} EXIT`,
  (line) => `bash -o pipefail -ec ${quote(line)}`,
  (line) => `env A=1 bash -c -- ${quote(line)}`,
  (line) => `echo ${quote(line)} | bash`,
  (line) => `source /dev/stdin <<< ${quote(line)}`,
];
const lines = fc
  .tuple(fc.constantFrom(...SPELLINGS), fc.array(fc.constantFrom(...NESTINGS), { maxLength: 3 }))
  .map(([line, nestings]) => nestings.reduce((inner, nest) => nest(inner), line));

it.each([
  { grants: ["bash"], deny: ["bash(mark go:*)"] },
  { grants: ["echo", "cat", "true", "false"].map((program) => `bash(${program}:*)`) },
])("lets no line that bash would run get past %j", async (rules) => {
  const [runsUnasked, marks] = [judge(rules), marker()];
  const samples = [
    ...SPELLINGS,
    ...NESTINGS.map((nest) => nest("mark go")),
    ...fc.sample(lines, { seed: 1, numRuns: 300 }),
  ];
  for (const line of samples) expect(await runsUnasked(line), line).toBe(false);
  // The lines are no straw men: bash does run the command.
  const tried = samples.slice(0, SPELLINGS.length + NESTINGS.length);
  expect(tried.filter((line) => !marks(line))).toEqual([]);
});

it("agrees with bash on lines of random tokens", async () => {
  const [runsUnasked, marks] = [judge({ grants: ["bash(echo:*)"] }), marker()];
  const tokens = [
    "mark go",
    " ",
    "echo ",
    ";",
    "|",
    "&&",
    "\n",
    "'",
    '"',
    "\\",
    "#",
    "$",
    "`",
    "$'",
    "\r",
    "2>&1",
  ];
  const soup = fc.array(fc.constantFrom(...tokens), { minLength: 2, maxLength: 7 });
  let covered = 0;
  for (const middle of fc.sample(soup, { seed: 1, numRuns: 400 })) {
    const line = `echo ${middle.join("")}mark go`;
    if (!(await runsUnasked(line))) continue;
    covered++;
    expect(marks(line), line).toBe(false);
  }
  expect(covered).toBeGreaterThan(20);
});

it.each([
  ["git -C . -c a=b push", false],
  ["git status && echo git push", true],
  ['echo "$HOME"; git commit -m "$(cat message)"', true],
  ["timeout 5 bash ./test.sh | grep push", true],
  ["ls *.ts | xargs wc -l", true],
])("with git push denied, %j runs: %s", async (line, runs) => {
  expect(await judge({ grants: ["bash"], deny: ["bash(git push:*)"] })(line)).toBe(runs);
});

it("gives up on a line that is too deep or too long to follow", async () => {
  const runsUnasked = judge({ grants: ["bash"], deny: ["bash(mark:*)"] });
  for (const line of [
    `${"env -i ".repeat(5_000)}true`,
    `${"$(".repeat(5_000)}true${")".repeat(5_000)}`,
    `${"eval ".repeat(5_000)}true`,
  ])
    expect(await runsUnasked(line)).toBe(false);
});

it.each([
  ["make a | sh", ["make a | sh"]],
  ["make a | sudo bash -s go", ["make a | sudo bash -s go"]],
  ["make a | /usr/bin/python3 -", ["make a | /usr/bin/python3 -"]],
  ["make a | xargs rm", ["make a | xargs rm"]],
  ["make a | python3 ./b.py", ["make a:*", "python3 ./b.py"]],
  ["make a && node --test", ["make a:*", "node --test"]],
])("a yes to %s is remembered as %j", async (command, offered) => {
  const grants = [];
  const policy = new ApprovalPolicy({ approve: (request) => grants.push(...request.grants) > 0 });
  await policy.denial("bash", await setUp().plan("bash", { command }), context);
  expect(grants).toEqual(offered.map((pattern) => `bash(${pattern})`));
});

describe.runIf(process.platform === "darwin" || hasProgram("bwrap"))("in a sandbox", () => {
  const project = () =>
    setUp({ "project/src/a.ts": "a", "notes/n": "inert" }, { links: { "project/docs/out": "notes/n" } });

  it("knows the commands that only look", async () => {
    const { plan, root } = project();
    for (const command of [
      "git status | head -5",
      `cd ${root} && git log --oneline -n 5 --format='%h %s' -- src 2>&1`,
      "git diff HEAD~1..HEAD; git branch -a",
      'grep -rn "/api/users" src --include="*.ts" | sort | uniq -c',
      "find . -name '*.ts' -not -path './node_modules/*' 2>/dev/null | wc -l",
      "sed -n '1,20p' src/a.ts || ls -la src/*.ts",
    ])
      expect(await plan("bash", { command }), command).toMatchObject({
        readOnly: true,
        ruleVerdict: "LOW_RISK",
      });
  });

  it("doubts whatever could write, run something or read beyond the workspace", async () => {
    const { plan } = project();
    for (const command of [
      "find . -delete",
      "find . -exec true ;",
      "sort -ro a b",
      "sort --out=a b",
      "sort *",
      "sed -n 1p -i a",
      "sed -n '1w b' a",
      "uniq a b",
      "rg --pre=sh a",
      "git branch new",
      "git show HEAD:.env",
      "git show --submodule=diff",
      "git stash",
      "PATH=. ls",
      "./ls",
      "ls >a",
      "cat <a",
      "echo $HOME",
      "cat docs/out",
      "cat docs/*",
      "cat */out",
      "cd docs && cat out",
      "cd && ls",
      "grep -R a .",
      "grep -f../notes/n a",
      "grep a --file=../notes/n",
      "cat {..,.}/notes/n",
    ])
      expect((await plan("bash", { command })).readOnly, command).toBe(false);
  });

  it("takes git for looking only in the workspace's own repository", async () => {
    const { plan, root } = setUp(
      { "project/src/a.ts": "a", "project/inner/deep/a": "", "project/bare/HEAD": "", "notes/n": "inert" },
      { links: { "project/out": "notes", "project/src/out": "notes/n" } },
    );
    git(join(root, "inner"), "init", "--quiet");
    const looks = async (line) => (await plan("bash", { command: `git ${line}` })).readOnly;
    for (const line of [
      "-C . status",
      `-C ${root} diff`,
      "--no-pager -C src log a.ts",
      "-C src --no-pager log",
    ])
      expect(await looks(line), line).toBe(true);
    const folders = ["..", "out", "~", "s*", "inner/deep", "bare", ".git", ". -C ..", ". -c core.pager=sh"];
    for (const line of [
      ...folders.map((folder) => `-C ${folder} status`),
      "-C . stash",
      "-C src diff out a.ts",
      "-C",
    ])
      expect(await looks(line), line).toBe(false);
    const looksFrom = async (folder) =>
      (await plan("bash", { command: `cd ${folder} && git show` })).readOnly;
    expect(await looksFrom("src")).toBe(true);
    for (const folder of ["inner", "inner/deep", "bare", "src && cd inner"])
      expect(await looksFrom(folder), folder).toBe(false);
  });

  it("asks only for the parts that are neither granted nor looking", async () => {
    const offered: string[][] = [];
    const policy = new ApprovalPolicy({
      grants: ["bash(npm test:*)"],
      approve: ({ grants }) => offered.push(grants) > 0,
    });
    const { plan } = project();
    for (const command of ["npm test 2>&1 | tail -5", "git add src && git status && git commit -m 'a; b'"])
      await policy.denial("bash", await plan("bash", { command }), context);
    expect(offered).toEqual([["bash(git add:*)", "bash(git commit:*)"]]);
  });

  it("holds a command to looking, even if git's settings make it run a program", async () => {
    const { call, run, root, at } = project();
    git(root, "config", "core.fsmonitor", "touch planted; false");
    expect(await call("bash", { command: "git status --short" })).toContain("src/");
    expect(existsSync(at("project/planted"))).toBe(false);
    await run("git status");
    expect(existsSync(at("project/planted"))).toBe(true);
  });
});
