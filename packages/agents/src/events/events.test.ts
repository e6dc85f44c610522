import fc from "fast-check";
import { expect, test } from "vitest";
import { readOpenCodeEvent } from "./opencode.ts";
import { Recorder } from "./recorder.ts";
import { loadsOfCommand } from "./skill-reads.ts";

test.each([
  ["/bin/bash -lc 'cat .agents/skills/a/SKILL.md'", [".agents/skills/a/SKILL.md"]],
  [`/bin/zsh -lc "sed -n '1,220p' /u/a/SKILL.md"`, ["/u/a/SKILL.md"]],
  ['cat "/u/My Skills/a/SKILL.md" ~/b/SKILL.md', ["/u/My Skills/a/SKILL.md", "~/b/SKILL.md"]],
  ["cd /u/a && nl SKILL.md | head", ["/u/a/SKILL.md"]],
  ['await tools.exec_command({cmd:"cat /u/a/SKILL.md"})', ["/u/a/SKILL.md"]],
  ['await tools.exec_command({cmd:"/bin/cat /u/a/SKILL.md"})', ["/u/a/SKILL.md"]],
  ["sed -n '221,400p' /u/a/SKILL.md", []],
  ["sed -i s/a/b/ /u/a/SKILL.md", []],
  ["cat > /u/a/SKILL.md <<EOF", []],
  ["ls /u/a/SKILL.md; git add /u/a/SKILL.md", []],
  ["head -3 /u/*/SKILL.md", []],
  ["cat /u/a/SKILL.md.bak", []],
])("%s loads %j", (command, paths) => {
  expect(loadsOfCommand(command).map(({ path }) => path)).toEqual(paths);
});

test("a skill's file is found whatever its folder is called", () => {
  fc.assert(
    fc.property(
      fc.stringMatching(/^[a-zé技][\wé技.-]{0,20}$/),
      fc.constantFrom("", "'", '"'),
      (name, quote) => {
        const path = `/skills/${name}/SKILL.md`;
        expect(loadsOfCommand(`pwd && cat ${quote}${path}${quote}`)).toEqual([{ name, path }]);
      },
    ),
  );
});

test("OpenCode's events give the answer, the loads and the tokens", () => {
  const recorder = new Recorder();
  const step = (id, reason) => ({ id, reason, cost: 0.25, tokens: { total: 107, input: 100, output: 7 } });
  for (const [type, part] of [
    ["tool_use", { tool: "skill", callID: "1", state: { input: { name: "gone" }, error: "Not found" } }],
    ["tool_use", { tool: "skill", callID: "2", state: { input: { name: "tides" }, output: "Body." } }],
    ["step_finish", step("a", "tool-calls")],
    ["text", { text: "High at six." }],
    ["step_finish", step("b", "stop")],
  ])
    readOpenCodeEvent(type, { type, part }, recorder);

  expect(recorder).toMatchObject({
    answer: "High at six.",
    end: "done",
    costUsd: 0.5,
    loads: [{ name: "tides" }],
  });
  expect([...recorder.usage.values()]).toEqual(Array(2).fill({ inputTokens: 100, outputTokens: 7 }));
});
