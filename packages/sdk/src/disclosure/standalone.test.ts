import { Conversation, runAgent } from "@metier/core";
import { scriptedModel } from "@metier/core/testing";
import { SkillLoader } from "@metier/skills";
import { scratchFolder, skillText } from "@metier/testkit";
import { expect, test } from "vitest";
import { SkillTool } from "../index.ts";

test("SkillTool serves any number of conversations on core's loop, with a registry alone", async () => {
  const path = scratchFolder({ "notes/SKILL.md": skillText("notes", "Use for notes.", "Date each one.") });
  const loads = [];
  const registry = new SkillLoader({ roots: [{ path, scope: "project" }] }).load();
  const tool = new SkillTool(registry, { onLoad: ({ id }) => loads.push(id) });
  expect(tool.description).toContain("- notes: Use for notes.");

  for (const _ of [1, 2]) {
    const call = { calls: [["skill", { name: "notes" }]] };
    const conversation = new Conversation();
    await conversation.append({ role: "user", content: "Take a note." });
    const prepare = () => ({ system: "", tools: [tool] });
    const results = [];
    for await (const event of runAgent({ model: scriptedModel([call, call, "ok"]), conversation, prepare }))
      if (event.type === "tool-end") results.push(event.result.content);
    expect(results).toEqual([expect.stringContaining("Date each one."), expect.stringContaining("already")]);
  }
  expect(loads).toEqual(["notes", "notes"]);
});
