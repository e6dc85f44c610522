import { rmSync } from "node:fs";
import { join } from "node:path";
import { createUser, skillText, startEndpoint, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { applyChange } from "./chat-view.ts";
import { launch, SOON } from "./companion.fixture.ts";
import { Feed } from "./feed.ts";

const FOLDER = ".agents/skills/notes";
const NOTES = { [`${FOLDER}/SKILL.md`]: skillText("notes"), [`${FOLDER}/more/guide.md`]: "Old." };
const saving = (files) => (user) => writeFiles(user.project, files);
const running =
  (...args) =>
  async (user) =>
    expect(await user.metier(args, await startEndpoint(() => "Hello."))).toMatchObject({ code: 0 });

test.each([
  ["a skill made in the terminal", "skills", running("skill", "new", "fresh")],
  ["a session in the terminal", "sessions", running("run", "hello")],
  ["a skill's use in the terminal", "history", running("run", "/notes")],
  ["a fact added in the terminal", "memory", running("memory", "add", "Tests need Postgres.")],
  ["a skill disabled in the terminal", "settings", running("skill", "disable", "notes")],
  ["an edited skill", "skills", saving({ [`${FOLDER}/SKILL.md`]: skillText("notes", "Changed.") })],
  ["an edited resource", "skills", saving({ [`${FOLDER}/more/guide.md`]: "New." })],
  ["a deleted resource", "skills", (user) => rmSync(join(user.project, FOLDER, "more/guide.md"))],
  ["new cases", "skills", saving({ [`${FOLDER}/evals/evals.json`]: "{}" })],
  ["settings that an editor broke", "settings", saving({ ".metier/config.yaml": "model: [" })],
])("a page hears of %s", async (_, topic, change) => {
  const user = createUser({ project: NOTES });
  const app = await launch(user);
  await app.api("/skills/show?id=notes");
  const events = await app.listen();
  expect(events.splice(0)[0].topics).toContain(topic);
  await change(user);
  await expect.poll(() => events.flatMap(({ topics }) => topics), SOON).toContain(topic);
});

test("the events of two chats add up to their own views, and each calls for attention", async () => {
  const { env } = await startEndpoint(({ messages }) =>
    messages.length > 2
      ? `Done with ${messages[1].content.at(-1)}.`
      : { calls: [["skill", { name: "notes" }]] },
  );
  const app = await launch(createUser({ project: NOTES }), env);
  const events = await app.listen();
  const chats = await Promise.all(
    ["a", "b"].map(async (text) => ({ text, ...(await app.api("/chats", { text })) })),
  );
  for (const { id, text } of chats) {
    const attention = { type: "attention", path: `/chat/${id}`, title: text, text: "Finished." };
    await expect.poll(() => events, SOON).toContainEqual(attention);
    const changes = events.filter((event) => event.id === id).map(({ change }) => change);
    const view = changes.reduce(applyChange, { entries: [], approvals: [] });
    expect(await app.api(`/chats/${id}`)).toMatchObject(view);
    expect(view.entries.map(({ kind }) => kind)).toEqual(["user", "call", "skill", "answer"]);
    expect(view.entries.at(-1).text).toBe(`Done with ${text}.`);
  }
});

test("a page that stops reading is dropped, and its watching ends", () => {
  const feed = new Feed();
  const signals = [];
  feed.open(async (_, signal) => void signals.push(signal));
  const publish = () =>
    feed.publish({ type: "chat", id: "a", revision: 1, change: { more: "x".repeat(1e6) } });
  publish();
  expect(signals[0].aborted).toBe(false);
  for (let sent = 0; sent < 10; sent++) publish();
  expect(signals[0].aborted).toBe(true);
});
