import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { git, hasProgram, scratchFolder, skillText } from "@metier/testkit";
import { describe, expect, it } from "vitest";
import { calling } from "../runtime.fixture.ts";
import { evalsText, FOLDER, setUpVerifier, skillFiles } from "./verify.fixture.ts";

/** Verifies one case with a model that loads the skill and then makes `calls`. Gives each arm's results of those. */
async function probe(
  calls,
  { fields = {}, project = {}, before = (_made) => {}, verify = {}, ...options } = {},
) {
  const script = ({ messages }) => {
    if (messages.length === 1) return calling(["skill", { name: "notes" }]);
    const view = /Skill folder: (.+)/.exec(messages[2].content)?.[1];
    return messages.length === 3 ? calling(...calls({ ...made, view })) : "GOOD";
  };
  const files = skillFiles("CANDIDATE", evalsText(1, { expected_output: "ANSWERS", ...fields }));
  const made = await setUpVerifier({ project: { ...files, ...project }, script, ...options });
  await before(made);
  const verdict = await made.verifier.verify("notes", verify);
  const runs = await made.verifier.transcripts(verdict.verdictId, "1");
  const [baseline, candidate] = runs.map(({ transcript }) =>
    transcript.slice(4, -1).map(({ content }) => content),
  );
  return { ...made, verdict, baseline, candidate };
}

it("a run has no page, person or sub-agent to turn to, even with the network on", async () => {
  const { candidate } = await probe(
    () => [
      ["web_fetch", { url: "not an address" }],
      ["ask_user", { question: "Which?" }],
      ["task", { prompt: "Do it." }],
    ],
    { verify: { network: true } },
  );
  expect(candidate).toEqual(Array(3).fill(expect.stringMatching(/^There is no tool/)));
});

it("a run cannot read what the user has denied outside the project", async () => {
  const { candidate } = await probe(() => [["read_file", { path: "~/.metier/skills/other/a.txt" }]], {
    home: { ".metier/skills/other/SKILL.md": skillText("other"), ".metier/skills/other/a.txt": "OTHER" },
    settings: { approval: { deny: ["read_file(~/.metier/skills/other/*.txt)"] } },
  });
  expect(candidate).toEqual([expect.stringContaining("is denied")]);
});

describe("a run's file tools", () => {
  it("read the skill's resources and the other skills, and not its cases or real files", async () => {
    const project = {
      [`${FOLDER}/guide.md`]: "GUIDE",
      ".metier/skills/other/SKILL.md": skillText("other"),
      ".metier/skills/other/a.txt": "OTHER",
    };
    const { candidate } = await probe(
      ({ view = "", folder }) => [
        ["read_file", { path: join(view, "guide.md") }],
        ["read_file", { path: join(folder, "../other/a.txt") }],
        ["read_file", { path: join(view, "evals/evals.json") }],
        ["read_file", { path: join(folder, "evals/evals.json") }],
        ["read_file", { path: join(folder, "SKILL.md") }],
        ["grep", { pattern: "ANSWER.|CANDIDAT.", path: dirname(folder) }],
      ],
      { project },
    );
    expect(candidate.slice(0, 2)).toEqual([
      expect.stringContaining("GUIDE"),
      expect.stringContaining("OTHER"),
    ]);
    expect(candidate.slice(2).join()).not.toMatch(/ANSWERS|CANDIDATE/);
  });

  it("cannot change the library, and leave no session or usage", async () => {
    const { folder, model, runtime } = await probe(({ folder }) => [
      ["write_file", { path: join(folder, "../planted/SKILL.md"), content: skillText("planted") }],
      ["write_skill", { name: "planted", description: "d", body: "b" }],
    ]);
    expect(existsSync(join(folder, "../planted"))).toBe(false);
    expect(model.requests[0].tools.map(({ name }) => name)).not.toContain("write_skill");
    expect(await runtime.sessions.list({ all: true })).toEqual([]);
    expect(JSON.stringify(await runtime.care.stats())).not.toMatch(/"loads":[1-9]/);
  });
});

describe.runIf(hasProgram("bwrap"))("a run's shell", () => {
  const search = ({ user, view }) => [
    [
      "bash",
      {
        command: `grep -rhoE 'ANSWER.|CANDIDAT.|EARLIE.' . ${user.home} /tmp/metier-verify-* 2>/dev/null | sort -u`,
      },
    ],
    [
      "bash",
      {
        command: `git log -p | grep -E 'ANSWER.|CANDIDAT.|EARLIE.'; git -C ${user.project} log -p; touch ${view}/x && echo WROTE`,
      },
    ],
  ];

  it("finds its own arm's version alone, even in a copy of the repository", async () => {
    const { baseline, candidate } = await probe(search, {
      fields: { workspace: "repo" },
      project: { ".metier/evals/r.json": '{"note": "ANSWERS", "evals": []}' },
      verify: { base: "main" },
      before({ user, save, folder }) {
        const current = readFileSync(join(folder, "SKILL.md"), "utf8");
        save({ [`${FOLDER}/SKILL.md`]: current.replace("CANDIDATE", "EARLIER") });
        git(user.project, "add", ".");
        git(user.project, "commit", "-m", "Start");
        save({ [`${FOLDER}/SKILL.md`]: current });
      },
    });
    expect([baseline[0], candidate[0]]).toEqual(["EARLIER", "CANDIDATE"]);
    expect(baseline[1] + candidate[1]).not.toMatch(/ANSWERS|CANDIDATE|EARLIER|WROTE/);
  });

  it("finds nothing of a copy that is linked in from another repository", async () => {
    const { baseline } = await probe(search, {
      before({ user }) {
        const elsewhere = join(user.home, "dotfiles");
        git(user.project, "add", ".");
        git(user.project, "commit", "-m", "Start");
        git(user.home, "clone", user.project, elsewhere);
        mkdirSync(join(user.home, ".claude/skills"), { recursive: true });
        symlinkSync(join(elsewhere, FOLDER), join(user.home, ".claude/skills/notes"));
      },
    });
    expect(baseline[0]).toBe("[No output.]");
  });

  it.for(["a repository", "a plain folder"])(
    "cannot read a project that is %s, but for its other skills",
    async (kind) => {
      const { candidate } = await probe(
        ({ user }) => [["bash", { command: `cd ${user.project}; cat notes.txt .agents/skills/other/a.txt` }]],
        {
          project: {
            "notes.txt": "PRIVATE",
            ".agents/skills/other/SKILL.md": skillText("other"),
            ".agents/skills/other/a.txt": "OTHER",
          },
          before: ({ user }) =>
            kind === "a repository" || rmSync(join(user.project, ".git"), { recursive: true }),
        },
      );
      expect(candidate[0]).toContain("OTHER");
      expect(candidate[0]).not.toContain("PRIVATE");
    },
  );

  it("runs command checks on what the agent left in a disposable copy", async () => {
    const { verdict, user } = await probe(() => [["bash", { command: "echo new >> app.txt" }]], {
      fields: {
        workspace: "repo",
        checks: [
          { command: "test $(wc -l < app.txt) = 2 && ! test -e ignored" },
          { contains: "old\nnew", file: "app.txt" },
        ],
      },
      project: { "app.txt": "old\n", ".gitignore": "ignored", ignored: "" },
    });
    expect([verdict.baseline.passRate, verdict.candidate.passRate]).toEqual([1, 1]);
    expect(readFileSync(join(user.project, "app.txt"), "utf8")).toBe("old\n");
  });

  it("gets the network only when the user says so", async () => {
    const asking = () => [["bash", { command: "echo ran", network: true }]];
    const settings = { sandbox: { network: true }, approval: { allow: ["network"] } };
    expect((await probe(asking, { settings })).candidate[0]).toContain("Denied");
    expect((await probe(asking, { verify: { network: true } })).candidate[0]).toBe("ran");
  });
});

describe.runIf(process.platform === "linux")("without a sandbox", () => {
  it("offers no shell and skips command checks, unless the user says so", async () => {
    const programs = scratchFolder();
    symlinkSync("/bin/bash", join(programs, "bash"));
    const marker = join(scratchFolder(), "ran");
    const evals = [
      { prompt: "a", checks: [{ contains: "GOOD" }] },
      { prompt: "b", checks: [{ command: `echo > ${marker}` }] },
    ];
    const { verifier, model } = await setUpVerifier({
      project: skillFiles("Say GOOD.", JSON.stringify(evals)),
      env: { PATH: programs },
    });
    const hasShell = () => model.requests.at(-1).tools.some(({ name }) => name === "bash");
    expect((await verifier.verify("notes")).skipped).toEqual([
      { id: "2", reason: expect.stringContaining("--unsandboxed") },
    ]);
    expect([hasShell(), existsSync(marker)]).toEqual([false, false]);
    expect((await verifier.verify("notes", { unsandboxed: true })).skipped).toEqual([]);
    expect([hasShell(), existsSync(marker)]).toEqual([true, true]);
  });
});
