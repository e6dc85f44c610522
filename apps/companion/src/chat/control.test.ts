import { existsSync } from "node:fs";
import { join } from "node:path";
import { createUser, startEndpoint, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { launch, SOON } from "../companion.fixture.ts";

const write = (path) => ({ calls: [["write_file", { path, content: "x" }]] });
const touch = { calls: [["bash", { command: "touch made" }]] };

test("/plan and /undo work when typed, and a queued message steers the turn or comes back at a stop", async () => {
  const user = createUser();
  const endpoint = await startEndpoint([write("a"), "A plan.", write("a"), touch, touch]);
  const app = await launch(user, endpoint.env);
  const { id } = await app.api("/chats", { text: "/plan add a file", typed: true });
  const type = async (text) => (await app.api("/chats", { id, text, typed: true })) && app.settled(id);
  expect(await app.settled(id)).toMatchObject({ planning: true });
  expect(existsSync(join(user.project, "a"))).toBe(false);

  await type("/plan go");
  const { approvals, queued } = await type("be brief");
  expect(queued).toEqual(["be brief"]);
  await app.api(`/chats/${id}/approvals/${approvals[0].id}`, { allow: false });
  await app.settled(id);
  expect(endpoint.requests[4].messages.slice(-2)).toMatchObject([{ role: "tool" }, { content: "be brief" }]);
  await type("never mind");
  expect(await app.api(`/chats/${id}/stop`, {})).toEqual({ unsent: ["never mind"] });

  expect(existsSync(join(user.project, "a"))).toBe(true);
  expect((await type("/undo")).entries.at(-1).preview.summary).toMatch(/^Restored a\./);
  expect(existsSync(join(user.project, "a"))).toBe(false);
});

test("/diff and /undo name the screen that has a skill's changes", async () => {
  const input = { name: "notes", description: "Use for notes.", body: "Be brief." };
  const { env } = await startEndpoint([{ calls: [["write_skill", input]] }, "Saved."]);
  const app = await launch(createUser(), env);
  const { id } = await app.api("/chats", { text: "save it" });
  await app.api(`/chats/${id}/approvals/${(await app.settled(id)).approvals[0].id}`, { allow: true });
  await app.settled(id);
  for (const text of ["/diff", "/undo"]) {
    await app.api("/chats", { id, text, typed: true });
    expect((await app.settled(id)).entries.at(-1).preview.summary).toMatch(
      /Nor are changes to skills: see each one's History, in Skills\.$/,
    );
  }
});

test("leaving auto mode in the settings counts in a turn that is running", async () => {
  const user = createUser({ home: { ".metier/config.yaml": "approval: {mode: auto}" } });
  const endpoint = await startEndpoint((_, step) => {
    writeFiles(user.home, { ".metier/config.yaml": "approval: {mode: ask}" });
    return step === 0 ? touch : "ALLOW";
  });
  const app = await launch(user, endpoint.env);
  expect((await app.settled((await app.api("/chats", { text: "go" })).id)).approvals).toHaveLength(1);
});

test("a sub-agent's calls, approvals and tokens show, and its calls outlast the server", async () => {
  const user = createUser();
  const task = { calls: [["task", { description: "Maker", prompt: "Make it." }]] };
  const { env } = await startEndpoint([task, touch, "Made.", "Done."]);
  const app = await launch(user, env);
  const { id } = await app.api("/chats", { text: "go" });
  const [approval] = (await app.settled(id)).approvals;
  expect(approval.task).toBe("Maker");
  await app.api(`/chats/${id}/approvals/${approval.id}`, { allow: true });
  const call = { name: "task", output: "Made.", subagent: [{ name: "bash", state: "done" }] };
  const entries = [{ text: "go" }, call, { text: "Done." }];
  await expect.poll(() => app.api(`/chats/${id}`), SOON).toMatchObject({ entries, tokens: { output: 20 } });
  await app.stop();
  expect(await (await launch(user, env)).api(`/chats/${id}`)).toMatchObject({ entries });
});
