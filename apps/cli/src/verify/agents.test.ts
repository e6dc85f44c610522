import { expect, test } from "vitest";
import { choicesOf } from "./agents.ts";

test.each([
  [undefined, undefined, ["metier"]],
  [undefined, ["ollama:a", "b"], ["metier ollama:a", "metier b"]],
  [["claude", "codex"], ["claude:haiku"], ["claude haiku", "codex"]],
  [
    ["pi", "metier", "pi"],
    ["ollama:a", "pi:b"],
    ["pi ollama:a", "pi b", "metier ollama:a"],
  ],
])("agents %j with models %j are %j", (agents, models, expected) => {
  expect(choicesOf(agents, models).map((choice) => Object.values(choice).join(" "))).toEqual(expected);
});
