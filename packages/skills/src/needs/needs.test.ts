import { scratchFolder } from "@metier/testkit";
import { expect, test } from "vitest";
import { missingNeeds } from "./needs.ts";

const needsOf = (body, surroundings = {}, fields = {}) =>
  missingNeeds({ description: "Helps.", allowedTools: [], extra: {}, ...fields }, body, surroundings).map(
    ({ kind, message }) => kind + (/ \(.*\)/.exec(message)?.[0] ?? ""),
  );

test.each([
  ["Use WebSearch for prices.", ["web-search"]],
  ["Then search the web for rivals.", ["web-search"]],
  ["Call `mcp__github__get_issue` and mcp__github__list.", ["mcp-server (github)"]],
  ["The Chrome DevTools MCP server must be configured.", ["mcp-server (Chrome DevTools)"]],
  ["## Prerequisites\n- Sentry MCP, signed in", ["mcp-server (Sentry)"]],
  ["Use the Notion MCP to make a page.", ["mcp-server (Notion)"]],
  ["Use the Notion MCP if available.", []],
  ["An MCP server requires a transport. Build a web search page.", []],
  ['```json\n{"allow": ["WebSearch", "mcp__github__get"]}\n```', []],
  ["Run $CLAUDE_PLUGIN_ROOT/bin/go.", ["plugin-files (bin/go)"]],
  ['Run `cd "$CLAUDE_PLUGIN_ROOT" && make`.', ["plugin-files (its whole folder)"]],
  ["Read $CLAUDE_PLUGIN_ROOT/<topic>.md.", ["plugin-files (its whole folder)"]],
  ["A plugin's hooks may use `$CLAUDE_PLUGIN_ROOT`.", []],
  ["Uses PreToolUse hooks to stop it.", ["hooks"]],
  ["Call `list_builds` MCP tool.", ["mcp-server (list_builds)"]],
  ["Use WebFetch, Task and TodoWrite.", []],
])("%s", (body, expected) => {
  expect(needsOf(body)).toEqual(expected);
});

test("a server that is set up is not missing", () => {
  const body =
    "Use WebSearch, then the Power BI Modeling MCP, which is required, and mcp__plugin_x_sentry__get.";
  expect(needsOf(body, { servers: ["brave", "powerbi-mcp", "sentry"] })).toEqual([]);
  expect(needsOf(body, { servers: ["sentry"] })).toEqual(["web-search", "mcp-server (Power BI Modeling)"]);
});

test("hooks are missed if the skill has its own, or speaks of its plugin's", () => {
  const pluginRoot = scratchFolder({ "hooks/hooks.json": "{}" });
  expect(needsOf("Go.", {}, { extra: { hooks: { Stop: [] } } })).toEqual(["hooks"]);
  expect(needsOf("The hook formats each file.", { pluginRoot })).toEqual(["hooks"]);
  expect(needsOf("Write React hooks.", { pluginRoot })).toEqual([]);
  expect(needsOf("The hook formats each file.")).toEqual([]);
});
