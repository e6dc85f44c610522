import { existsSync } from "node:fs";
import { join } from "node:path";
import { createUser, skillText, startEndpoint } from "@metier/testkit";
import { expect, test } from "vitest";
import { launch, PICTURE, SOON } from "../companion.fixture.ts";

const RELEASE = { ".agents/skills/release/SKILL.md": skillText("release") };

test("after a restart a chat has its diff, denial, stop, error, /skill and plan mode as they were", async () => {
  const user = createUser({ project: RELEASE });
  const { env } = await startEndpoint([
    {
      calls: [
        ["write_file", { path: "notes.md", content: "2.1\n" }],
        ["bash", { command: "touch made" }],
      ],
    },
    { text: "The first half", hang: true },
    (response) => response.writeHead(401).end('{"error": {"message": "Bad key"}}'),
  ]);
  const app = await launch(user, env);
  const { id } = await app.api("/chats", { text: "/release 2.1", typed: true });
  await app.api(`/chats/${id}/approvals/${(await app.settled(id)).approvals[0].id}`, { allow: false });
  await expect.poll(async () => (await app.api(`/chats/${id}`)).entries.at(-1).kind, SOON).toBe("answer");
  await app.api(`/chats/${id}/stop`, {});
  await app.api("/chats", { id, text: "again", planning: true });
  const { entries } = await app.settled(id);
  expect(entries).toMatchObject([
    { kind: "user", text: "/release 2.1" },
    { kind: "skill", id: "release" },
    { state: "done", preview: { blocks: [{ kind: "diff", text: expect.stringContaining("+2.1") }] } },
    { state: "denied" },
    { text: "The first half" },
    { text: "Stopped." },
    { text: "again", planning: true },
    { tone: "error", text: expect.stringContaining("in Settings") },
  ]);
  await app.stop();

  const restarted = await launch(user, env);
  const saved = await restarted.api(`/chats/${id}`);
  expect(saved).toMatchObject({ planning: true, entries: entries.with(1, { kind: "skill", id: "release" }) });
  expect((await restarted.api("/chats")).chats).toMatchObject([{ title: "/release 2.1" }]);
  expect((await restarted.api(`/chats/${id}/diff`)).diff).toContain("+2.1");
  await restarted.api("/chats", { id, text: "/undo", typed: true });
  expect(existsSync(join(user.project, "notes.md"))).toBe(false);
});

test("a message that cannot be sent is refused or marked, and lists no chat", async () => {
  const files = Object.fromEntries(Array.from({ length: 21 }, (_, index) => [`${index}.txt`, "x"]));
  const endpoint = await startEndpoint([]);
  const app = await launch(createUser({ project: { ...RELEASE, ...files } }), endpoint.env);
  const send = (text) => app.api("/chats", { text, typed: true });
  expect((await send("/relese 2.1")).error).toEqual({
    code: "unknown-skill",
    message: expect.stringContaining("release"),
  });
  expect((await send("/undo it")).error.code).toBe("bad-command");
  await send("/plan");
  const { id } = await send(
    Object.keys(files)
      .map((name) => `@${name}`)
      .join(" "),
  );
  expect((await app.settled(id)).entries).toMatchObject([{ unsent: true }, { tone: "error" }]);
  expect(await app.api("/chats")).toEqual({ chats: [] });
  expect(endpoint.requests).toEqual([]);
});

test("an uploaded image reaches the model and outlasts the server, and what is no image is refused", async () => {
  const user = createUser();
  const endpoint = await startEndpoint(["A dot."]);
  const app = await launch(user, endpoint.env);
  const upload = (body) =>
    fetch(`${app.origin}/api/chats/images?token=${app.token}`, { method: "POST", body });
  expect((await (await upload("<svg/>")).json()).error.code).toBe("not-an-image");
  expect((await app.api("/chats", { text: "see", images: ["gone"] })).error.code).toBe("stale-image");
  // Past the limit of every other route.
  const bytes = Buffer.concat([PICTURE, Buffer.alloc(3_000_000)]);
  const image = await (await upload(bytes)).json();
  const { id } = await app.api("/chats", { text: "see", images: [image.id] });
  await app.settled(id);
  expect(JSON.stringify(endpoint.requests).includes(bytes.toString("base64"))).toBe(true);
  expect((await upload(Buffer.alloc(3_750_001))).status).toBe(413);
  await app.stop();

  const restarted = await launch(user, endpoint.env);
  expect((await restarted.api(`/chats/${id}`)).entries[0].images).toEqual([image]);
  const served = await restarted.request(`/chats/images/${image.id}?chat=${id}`);
  expect(served.headers.get("content-type")).toBe("image/png");
  expect(bytes.equals(Buffer.from(await served.arrayBuffer()))).toBe(true);
});
