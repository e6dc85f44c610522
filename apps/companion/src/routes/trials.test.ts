import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createUser, scratchFolder, skillText, startEndpoint, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { launch, SOON } from "../companion.fixture.ts";

const FILE = ".metier/skills/notes/SKILL.md";
const CASES = ".metier/skills/notes/evals/evals.json";
const notes = (body) => skillText("notes", "Use for notes.", body);
const evals = [1, 2, 3, 4, 5, 6].map((id) => ({ id, prompt: `Task ${id}`, checks: [{ contains: "GOOD" }] }));
const home = { ".metier/config.yaml": "verify:\n  repeats: 1\n  concurrency: 1\n" };
const library = (body) => ({ home, project: { [FILE]: notes(body), [CASES]: JSON.stringify({ evals }) } });
const obedient = ({ messages }) =>
  messages.length === 2
    ? { calls: [["skill", { name: "notes" }]] }
    : (/Say (\w+)\./.exec(messages.at(-1).content)?.[1] ?? "No idea.");
const idle = (app) =>
  expect.poll(() => app.api("/trials/verifications"), SOON).toEqual({ verifications: [] });

test("after a harmful edit is reverted, the evidence is that for what is on disk", async () => {
  const user = createUser(library("Say GOOD."));
  const app = await launch(user, (await startEndpoint(obedient)).env);
  const verified = async () => {
    await app.api("/trials/verify", { id: "notes" });
    await idle(app);
    return (await app.api("/trials/verdict?id=notes")).verdict;
  };
  const good = await verified();
  writeFiles(user.project, { [FILE]: notes("Say BAD.") });
  expect([good.recommendation, (await verified()).recommendation]).toEqual(["promote", "revert"]);
  await app.change({ action: "revert", id: "notes" });
  expect(await app.api("/trials/verdict?id=notes")).toEqual({ verdict: good, others: [], unfinished: [] });
});

test.each([
  ["a new skill", "taken away"],
  ["an edit", "reverted"],
])("reverting %s stops its verification, on every model", async (what, fate) => {
  const user = createUser(what === "an edit" ? library("Say BAD.") : { home });
  const { env, requests } = await startEndpoint(() => ({ hang: true }));
  const app = await launch(user, env);
  if (what === "an edit")
    await app.change({ action: "edit", id: "notes", files: { "SKILL.md": notes("Say GOOD.") } });
  else {
    const files = {
      "notes/SKILL.md": notes("Say GOOD."),
      "notes/evals/evals.json": JSON.stringify({ evals }),
    };
    await user.metier(["skill", "install", scratchFolder(files), "--yes"]);
  }
  const events = await app.listen();
  await app.api("/trials/verify", { id: "notes", choices: [{}, { model: "other" }] });
  await expect.poll(() => requests.length, SOON).toBe(1);
  await app.change({ action: "revert", id: "notes" });
  await idle(app);
  await expect
    .poll(() => events.filter(({ type }) => type === "attention"), SOON)
    .toMatchObject([{ text: `Stopped, since notes was ${fate} meanwhile.` }]);
  expect(requests).toHaveLength(1);
});

test("a stopped verification's runs outlast a restart, and a verdict from the terminal stands alone", async () => {
  const user = createUser(library("Be good."));
  const { env, requests } = await startEndpoint((_, index) =>
    [3, 5].includes(index) ? { hang: true } : "GOOD",
  );
  const first = await launch(user, env);
  await first.api("/trials/verify", { id: "notes" });
  await expect.poll(() => requests.length, SOON).toBe(4);
  await first.stop();

  const app = await launch(user, env);
  const { unfinished } = await app.api("/trials/verdict?id=notes");
  expect(unfinished).toMatchObject([{ total: 12, runs: [{}, {}, {}] }]);
  await app.api("/trials/resume", { id: "notes", verdictId: unfinished[0].verdictId });
  await expect.poll(() => requests.length, SOON).toBe(6);
  await app.api("/trials/stop", { id: "notes" });
  expect((await app.api("/trials/verifications")).verifications[0].problem).toContain(
    "4 of 12 runs are kept",
  );

  await user.metier(["skill", "verify", "notes"], { env });
  expect(requests).toHaveLength(14);
  expect(await app.api("/trials/verifications")).toEqual({ verifications: [] });
  expect(await app.api("/trials/verdict?id=notes")).toMatchObject({
    verdict: { stale: false },
    unfinished: [],
  });
});

test("edits are never landed, or searched for again, on a skill that has changed since", async () => {
  const user = createUser(library("Say BAD."));
  const edits = [{ path: "SKILL.md", old: "Say BAD.", new: "Say GOOD." }];
  const { env, requests } = await startEndpoint((request) =>
    request.messages[0].content.startsWith("You edit")
      ? JSON.stringify({ edits, why: "" })
      : obedient(request),
  );
  const app = await launch(user, env);
  await app.api("/trials/improve", { id: "notes" });
  await expect
    .poll(() => app.api("/trials/improvements"), SOON)
    .toMatchObject({ improvements: [{ running: false, startScore: 0, result: { outcome: "improved" } }] });
  const spent = requests.length;
  writeFiles(user.project, { [FILE]: notes("Say BAD. Mine.") });
  expect((await app.api("/plans", { action: "land-improvement", id: "notes" })).error.code).toBe(
    "stale-plan",
  );
  expect(await app.api("/trials/improvements")).toEqual({ improvements: [] });
  expect(requests).toHaveLength(spent);
});

test("saved forms leave the rest of another tool's file alone, and never replace an editor's change", async () => {
  const text = '// ours\n[{"question": "Old", "rubric": [{"criterion": "Is kind", "weight": 2}], "seed": 1}]';
  const user = createUser({ project: { [FILE]: notes("Be good."), [CASES]: text } });
  const app = await launch(user);
  const { digest, cases } = await app.api("/trials/case-file?id=notes");
  const save = {
    action: "save-cases",
    id: "notes",
    basedOn: digest,
    cases: [{ ...cases[0], prompt: "New" }],
  };
  await app.change(save);
  expect(readFileSync(join(user.project, CASES), "utf8")).toBe(text.replace("Old", "New"));
  expect((await app.request("/plans", save)).status).toBe(409);
});
