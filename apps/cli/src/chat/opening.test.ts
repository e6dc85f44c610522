import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { replay } from "./opening.ts";

test("a resumed session shows what was typed, each diff, and how each turn ended", () => {
  const preview = { summary: "Edit a.txt", blocks: [{ kind: "diff", text: "@@ -1 +1 @@\n-old\n+new" }] };
  const error = { kind: "error", code: "unauthorized", message: "The key was refused.", partial: "So far" };
  const entries = replay([
    { role: "user", content: "2.1", display: { typed: "/release 2.1" }, incidents: [{ kind: "stopped" }] },
    { role: "assistant", content: "", toolCalls: [{ id: "1", name: "edit_file", arguments: "{}" }] },
    {
      role: "tool",
      callId: "1",
      name: "edit_file",
      content: "Done",
      display: { preview },
      incidents: [error],
    },
  ]);
  expect(entries.map(({ text }) => stripVTControlCharacters(text))).toEqual([
    "/release 2.1",
    "Interrupted.",
    "Edit a.txt\n-old\n+new",
    "So far",
    "The key was refused.",
  ]);
});
