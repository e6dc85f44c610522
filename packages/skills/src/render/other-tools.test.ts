import { expect, test } from "vitest";
import { toolAdvice } from "./other-tools.ts";

const adviceFor = (body, tools = ["read_file", "web_fetch", "task"]) =>
  toolAdvice(body, (name) => tools.includes(name))
    .split("\n")
    .slice(1);

test("each tool of another agent that a body names gets its counterpart, or what to do without one", () => {
  expect(
    adviceFor("Use the Read tool, then `Task`, WebFetch or fetch_webpage. Track it in TodoWrite."),
  ).toEqual([
    "- Read: use read_file",
    "- WebFetch, fetch_webpage: use web_fetch",
    "- Task: use task, and describe the sub-agent's role in its prompt",
    "- TodoWrite: keep the checklist in your replies",
  ]);
  expect(adviceFor("Use Read tool and the **Agent** tool.", [])).toEqual([
    "- Read: there is no such tool; tell the user if the task needs it",
    "- Agent: do that work yourself",
  ]);
});

test("ordinary words, and tools that the model has by that name, get no note", () => {
  expect(adviceFor("Read the file. Write a Task. Try the Azure Agent tools and MyWebFetcher.")).toEqual([]);
  expect(adviceFor("Use `Read`.", ["Read"])).toEqual([]);
});

test("the model is told that commands in the body were not run", () => {
  expect(toolAdvice("Branch: !`git branch`", () => true)).toMatch(/were not run/);
  expect(toolAdvice("Use `vec!` and `print!`.", () => true)).toBe("");
});
