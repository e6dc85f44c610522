import { describe, expect, it } from "vitest";
import { gradeSkillUse } from "./skill-use.ts";
import { callsForGrader } from "./tool-calls.ts";

const transcriptOf = (...calls) =>
  calls.flatMap(([name, input, result = {}]) => [
    { role: "assistant", content: "", toolCalls: [{ id: "1", name, arguments: JSON.stringify(input) }] },
    { role: "tool", callId: "1", name, content: "The skill's text", ...result },
  ]);
const shown = (...calls) => callsForGrader(transcriptOf(...calls), "/tmp/v/run", ["/tmp/v/skills-x"]);

describe("the tool calls that the grader sees", () => {
  it("are what the agent did and whether it failed, wherever its workspace was", () => {
    expect(
      shown(
        ["Bash", { command: "cd /tmp/v/run && make" }, { isError: true }],
        ["Read", { file_path: "/tmp/v/run/a.md" }],
      ),
    ).toEqual([
      { tool: "Bash", input: "cd . && make", failed: true },
      { tool: "Read", input: '{"file_path":"a.md"}' },
    ]);
  });

  it.for([
    ["skill", { name: "notes" }],
    ["Skill", { skill: "notes" }],
    ["search_skills", { query: "notes" }],
    ["read_file", { path: "/tmp/v/skills-x/notes/references/style.md" }],
    ["read_file", { path: "card.md" }, { retained: { key: "k" } }],
    ["Read", { file_path: "/tmp/v/run/.claude/skills/notes/style.md" }],
    ["shell", { command: ["bash", "-lc", "sed -n 1,200p .agents/skills/notes/SKILL.md"] }],
    ["exec_command", { cmd: "/bin/bash -lc 'cat /home/u/.codex/skills/notes/scripts/a.py'" }],
    ["bash", { command: "cd /tmp/v/skills-x/notes && ls && cat style.md" }],
  ])("leave out %s %j", (call) => {
    expect(shown(call)).toEqual([]);
  });

  it("keep the running of a skill's script, without its folder", () => {
    const command = "cat /tmp/v/skills-x/notes/SKILL.md; python3 /tmp/v/skills-x/notes/scripts/a.py in.csv";
    expect(shown(["bash", { command }])).toEqual([{ tool: "bash", input: "python3 scripts/a.py in.csv" }]);
  });

  it("keep the writing of a SKILL.md, which some tasks ask for", () => {
    expect(shown(["write_file", { path: "new/SKILL.md", content: "Hi" }])).toHaveLength(1);
  });
});

describe("whether a script ran", () => {
  it.for([
    ["python3 /s/notes/scripts/sum.py 1 2", true],
    ["cd /s/notes && DEBUG=1 timeout 5 ./scripts/sum.py 2>&1 | tail", true],
    [`/bin/bash -lc 'uv run "$DIR/sum.py"'`, true],
    ["cat scripts/sum.py", false],
    [`bash -lc "sed -n 1,9p scripts/sum.py"`, false],
    ["echo python scripts/sum.py", false],
    ["python3 scripts/checksum.py", false],
    ["python3 sum.py", false, "python3: can't open file '/w/sum.py': No such file"],
  ])("is told from %j", ([command, passed, content = "3"]) => {
    const transcript = transcriptOf(["any_shell", { command }, { content }]);
    expect(gradeSkillUse({ scripts: ["scripts/sum.py"] }, { loaded: true, transcript })).toMatchObject([
      { passed },
    ]);
  });
});
