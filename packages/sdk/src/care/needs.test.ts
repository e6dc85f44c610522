import { skillText } from "@metier/testkit";
import { expect, test } from "vitest";
import { setUp } from "../runtime.fixture.ts";

test("the doctor names what a skill needs, until a server in the settings gives it", async () => {
  const body = "Use WebSearch and WebFetch, then call mcp__tracker__file.";
  const project = { ".agents/skills/rivals/SKILL.md": skillText("rivals", "Finds rivals.", body) };
  const needsWith = async (mcpServers) => {
    const { runtime } = await setUp({ project, settings: { mcpServers } });
    return (await runtime.care.doctor({ id: "rivals" })).diagnostics.map(({ code }) => code);
  };
  expect(await needsWith({})).toEqual(["needs-web-search", "needs-mcp-server"]);
  expect(await needsWith({ tracker: { command: "true" } })).toEqual(["needs-web-search"]);
});
