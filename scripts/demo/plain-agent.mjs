// The least that can be an agent, for a model too small to use tools: the skill that the user names is the system
// prompt of one request. Usage: plain-agent.mjs <base URL> <model>, with "Use the skill <name>. <task>" as input.
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const [baseUrl, model] = process.argv.slice(2);
const [, name, task] = /^Use the skill (\S+)\. (.+)/s.exec(await text(process.stdin));
const body = readFileSync(`.agents/skills/${name}/SKILL.md`, "utf8").replace(/^---\n.*?\n---\n/s, "");
const messages = [
  { role: "system", content: body.trim() },
  { role: "user", content: task.trim() },
];
const response = await fetch(`${baseUrl}/chat/completions`, {
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify({ model, messages, max_tokens: 48 }),
});
if (!response.ok) throw new Error(await response.text());
const { id, choices, usage } = await response.json();

// OpenCode's events, so that Metier counts the real tokens.
const tokens = { total: usage.total_tokens, output: usage.completion_tokens };
for (const [type, part] of [
  ["tool_use", { tool: "skill", callID: id, state: { input: { name } } }],
  ["text", { text: choices[0].message.content }],
  ["step_finish", { id, reason: "stop", cost: 0, tokens }],
])
  console.log(JSON.stringify({ type, part }));
