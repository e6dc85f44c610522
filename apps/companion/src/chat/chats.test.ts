import { existsSync } from "node:fs";
import { join } from "node:path";
import { createUser, METIER_BIN, scratchFolder, skillText, startEndpoint } from "@metier/testkit";
import { expect, test } from "vitest";
import { launch, SOON } from "../companion.fixture.ts";

const touching = ({ messages }) =>
  messages.at(-1).role === "tool" ? "Done." : { calls: [["bash", { command: "touch made" }]] };

/** Settings that have a second Metier serve the folder `served` as an MCP server. */
const serving = (more = {}) => ({
  "served/far/SKILL.md": skillText("far"),
  ".metier/config.yaml": JSON.stringify({
    mcpServers: {
      other: {
        command: process.execPath,
        args: [METIER_BIN, "mcp", "--skills-dir", "~/served"],
        timeout: 100,
      },
      ...more,
    },
  }),
});

test("both hosts offer the model the same tools and catalog", async () => {
  const user = createUser({
    home: { ".claude/skills/mine/SKILL.md": skillText("mine"), ...serving() },
    project: { ".agents/skills/ours/SKILL.md": skillText("ours"), "AGENTS.md": "Be brief." },
  });
  const endpoint = await startEndpoint(() => "Hello.");
  await user.metier(["run", "hello"], { env: endpoint.env });
  const app = await launch(user, endpoint.env);
  await app.settled((await app.api("/chats", { text: "hello" })).id);

  const [cli, companion] = endpoint.requests;
  expect(companion).toEqual(cli);
  expect(cli.tools.map((tool) => tool.function.name)).toEqual(
    expect.arrayContaining(["skill", "bash", "mcp__other__skill"]),
  );
  for (const line of ["Use for mine.", "Use for ours."]) expect(cli.messages[0].content).toContain(line);
});

test("the two hosts take turns in one session", async () => {
  const user = createUser();
  const endpoint = await startEndpoint((_, index) => `answer ${index + 1}`);
  await user.metier(["run", "one"], { env: endpoint.env });
  const app = await launch(user, endpoint.env);
  const [{ id }] = (await app.api("/chats")).chats;
  await app.api("/chats", { id, text: "two" });
  await app.settled(id);
  await user.metier(["run", "--session", id, "three"], { env: endpoint.env });
  await app.api("/chats", { id, text: "four" });

  const said = ["one", "two", "three", "four"].flatMap((text, index) => [text, `answer ${index + 1}`]);
  expect((await app.settled(id)).entries.map(({ text }) => text)).toEqual(said);
  const sent = endpoint.requests[3].messages.slice(1).map(({ content }) => content.split("\n").at(-1));
  expect(sent).toEqual(said.slice(0, -1));
});

test("an approval can be answered only in its own chat, and only once", async () => {
  const user = createUser();
  const app = await launch(user, (await startEndpoint(touching)).env);
  const [mine, other] = [await app.api("/chats", { text: "a" }), await app.api("/chats", { text: "b" })];
  const [approval] = (await app.settled(mine.id)).approvals;
  const allowIn = ({ id }) => app.request(`/chats/${id}/approvals/${approval.id}`, { allow: true });
  expect((await allowIn(other)).status).toBe(404);
  expect(existsSync(join(user.project, "made"))).toBe(false);
  expect((await allowIn(mine)).status).toBe(200);
  expect((await allowIn(mine)).status).toBe(404);
  await app.settled(mine.id);
  expect(existsSync(join(user.project, "made"))).toBe(true);
  expect((await app.settled(other.id)).approvals).toHaveLength(1);
});

test.each(["SIGTERM", "SIGKILL"])(
  "an approval left waiting at %s is a no, and the chat goes on",
  async (signal) => {
    const user = createUser();
    const { env } = await startEndpoint([{ calls: [["bash", { command: "touch made" }]] }, "Still here."]);
    const first = await launch(user, env);
    const { id } = await first.api("/chats", { text: "make it" });
    expect((await first.settled(id)).approvals).toHaveLength(1);
    await first.stop(signal);

    const second = await launch(user, env);
    await second.api("/chats", { id, text: "and now?" });
    const texts = (await second.settled(id)).entries.flatMap(({ text }) => text ?? []);
    expect(texts).toEqual([
      "make it",
      ...(signal === "SIGTERM" ? ["Stopped."] : []),
      "and now?",
      "Still here.",
    ]);
    expect(existsSync(join(user.project, "made"))).toBe(false);
  },
);

test("stopping the server keeps the half of an answer that had come", async () => {
  const user = createUser();
  const { env } = await startEndpoint([{ text: "The first half", hang: true }]);
  const first = await launch(user, env);
  const { id } = await first.api("/chats", { text: "tell me" });
  await expect.poll(async () => (await first.api(`/chats/${id}`)).entries, SOON).toHaveLength(2);
  expect((await first.request("/chats", { id, text: "again" })).status).toBe(409);
  await first.stop("SIGINT");

  const { entries } = await (await launch(user, env)).api(`/chats/${id}`);
  expect(entries.map(({ text }) => text)).toEqual(["tell me", "The first half", "Stopped."]);
});

test("an MCP server's tool runs once it is approved, and a server that fails is named in the chat", async () => {
  const user = createUser({ home: serving({ absent: { command: "/no/such/program" } }) });
  const endpoint = await startEndpoint([{ calls: [["mcp__other__skill", { name: "far" }]] }, "Done."]);
  const app = await launch(user, endpoint.env);
  const { id } = await app.api("/chats", { text: "fetch it" });
  const [approval] = (await app.settled(id)).approvals;
  await app.api(`/chats/${id}/approvals/${approval.id}`, { allow: true });
  expect((await app.settled(id)).entries).toMatchObject([
    { kind: "user" },
    { kind: "notice", text: expect.stringContaining("absent") },
    { kind: "call", state: "done", output: expect.stringContaining("Body of far.") },
    { kind: "answer", text: "Done." },
  ]);
});

test("stopping a turn withdraws its approval, which a late yes cannot revive", async () => {
  const user = createUser();
  const app = await launch(user, (await startEndpoint(touching)).env);
  const { id } = await app.api("/chats", { text: "make it" });
  const [approval] = (await app.settled(id)).approvals;
  await app.api(`/chats/${id}/stop`, {});
  expect(await app.api(`/chats/${id}`)).toMatchObject({ running: false, approvals: [] });
  expect((await app.request(`/chats/${id}/approvals/${approval.id}`, { allow: true })).status).toBe(404);
  expect(existsSync(join(user.project, "made"))).toBe(false);
});

test("a lasting approval that is revoked in the terminal no longer counts in an open chat", async () => {
  const user = createUser();
  const app = await launch(user, (await startEndpoint(touching)).env);
  const { id } = await app.api("/chats", { text: "one" });
  const [approval] = (await app.settled(id)).approvals;
  await app.api(`/chats/${id}/approvals/${approval.id}`, { allow: true, remember: "project" });
  await app.settled(id);
  await app.api("/chats", { id, text: "two" });
  expect((await app.settled(id)).approvals).toEqual([]);
  await user.metier(["trust", "--revoke"]);
  await app.api("/chats", { id, text: "three" });
  expect((await app.settled(id)).approvals).toHaveLength(1);
});

test("another project's session can be read, and goes on only there", async () => {
  const user = createUser();
  const { env } = await startEndpoint(() => "Hello.");
  await user.metier(["run", "one"], { env });
  const app = await launch(user, env, []);
  const [{ id, elsewhere }] = (await app.api("/chats")).chats;
  expect(elsewhere).toBe(user.project);
  expect((await app.api(`/chats/${id}`)).entries).toHaveLength(2);
  expect((await app.api("/chats", { id, text: "two" })).error.code).toBe("elsewhere");
  await app.api("/settings/workspace", { folder: elsewhere });
  await app.api("/chats", { id, text: "two" });
  expect((await app.settled(id)).entries).toHaveLength(4);
});

test("stopping the server keeps a message that was still waiting for an MCP server", async () => {
  const silent = "require('fs').writeFileSync(process.argv[1], ''); process.stdin.resume()";
  const started = join(scratchFolder(), "started");
  const mcpServers = { slow: { command: process.execPath, args: ["-e", silent, started], timeout: 100 } };
  const user = createUser({ home: { ".metier/config.yaml": JSON.stringify({ mcpServers }) } });
  const { env } = await startEndpoint([]);
  const first = await launch(user, env);
  const { id } = await first.api("/chats", { text: "a long brief" });
  await expect.poll(() => existsSync(started), SOON).toBe(true);
  await first.stop();
  expect((await (await launch(user, env)).api(`/chats/${id}`)).entries).toMatchObject([
    { text: "a long brief" },
    { text: "Stopped." },
  ]);
});
