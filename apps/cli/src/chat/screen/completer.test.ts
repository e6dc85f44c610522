import { expect, test } from "vitest";
import { completionsOf } from "../commands.ts";
import { Completer } from "./completer.ts";

const skill = (id, name) => ({
  id,
  description: "",
  enabled: true,
  userInvocable: true,
  plugin: name && { name },
});

test.each([
  ["/kit:", ["/kit:plan", "/kit:review", "/kit:ship"]],
  ["/kit:pl", ["/kit:plan"]],
  ["/git:c", ["/git-commit"]],
  ["/shi", ["/ship"]],
])("%s completes names as Claude Code writes them", async (typed, expected) => {
  const completer = new Completer();
  completer.offer(
    completionsOf([
      skill("plan", "kit"),
      skill("kit:review", "kit"),
      skill("ship", "kit"),
      skill("git-commit"),
    ]),
  );
  const { items } = await completer.getSuggestions([typed], 0, typed.length, {});
  expect(items.map(({ value }) => value)).toEqual(expected);
});
