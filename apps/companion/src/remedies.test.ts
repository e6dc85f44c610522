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

test.each([
  ["partial-catalog", "Search reaches them all; see `metier skill doctor`."],
  ["reverted-skill", "To override that: metier memory rebuild --force"],
  ["digest-mismatch", "To take what is there now: metier skill install owner/repo#v1 --skill notes"],
  ["prompt-truncated", "Raise the server's context length and set METIER_CONTEXT_WINDOW to match."],
  ["unknown-skill", "It is not installed in this project (for your own skills, pass --global)."],
  ["aborted", "Reading was stopped. Run `metier learn` to go on."],
  ["outside-project", "To allow it: metier trust"],
  ["untrusted-threshold", "It is left as it is until you run: metier trust"],
])("the remedy for %s names no command, with its code or without", (code, message) => {
  for (const given of [code, undefined]) expect(inTheApp(message, given)).not.toMatch(/metier|--/i);
});
