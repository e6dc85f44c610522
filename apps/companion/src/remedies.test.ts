import { expect, test } from "vitest";
import { inTheApp } from "./remedies.ts";

test.each([
  "Write some, or run: metier skill draft-evals notes%s",
  "To have its failures turned into edits: metier skill improve notes%s",
  "To have its failures turned into edits: metier skill improve notes%s --triggers",
])("a remedy names the same control on any agent: %j", (reason) => {
  const reworded = inTheApp(reason.replace("%s", " --agent claude"));
  expect(reworded).toBe(inTheApp(reason.replace("%s", "")));
  expect(reworded).not.toMatch(/metier|--/);
});
