const timestamp = "2026-01-02T03:04:05.000Z";
const jsonl = (lines: object[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

/** A session of Claude Code, as a file in a home folder. A step is what the user typed, or a call with its result. */
export function claudeLog(
  id: string,
  cwd: string,
  ...steps: (string | [tool: string, input: object, result: string])[]
) {
  const line = (type: string, content: unknown) => ({ type, cwd, timestamp, message: { content } });
  const lines = steps.flatMap((step) =>
    typeof step === "string"
      ? [line("user", step)]
      : [
          line("assistant", [{ type: "tool_use", id: "t", name: step[0], input: step[1] }]),
          line("user", [{ type: "tool_result", tool_use_id: "t", content: step[2] }]),
        ],
  );
  return { [`.claude/projects/p/${id}.jsonl`]: jsonl([...lines, line("assistant", "Done.")]) };
}

/** The step in which Claude Code loads a skill. */
export const loading = (skill: string): [string, object, string] => ["Skill", { skill }, "Launching skill"];

/** A session of Codex that ran these commands. */
export function codexLog(id: string, cwd: string, ...commands: string[]) {
  const calls = commands.map((cmd) => ({
    type: "function_call",
    name: "exec_command",
    arguments: JSON.stringify({ cmd }),
  }));
  return {
    [`.codex/sessions/2026/01/02/${id}.jsonl`]: jsonl([
      { type: "session_meta", timestamp, payload: { cwd } },
      ...calls.map((payload) => ({ type: "response_item", timestamp, payload })),
    ]),
  };
}
