import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { createUser, startEndpoint } from "@metier/testkit";
import { expect, test } from "vitest";
import { launch } from "../companion.fixture.ts";

test("an endpoint works however it is typed, and testing it saves nothing", async () => {
  const [user, { url }] = [createUser(), await startEndpoint(() => "Hello.")];
  const app = await launch(user);
  const trying = (baseUrl) => app.api("/settings/test", { provider: "custom", baseUrl, key: "a-key" });
  for (const typed of [url, new URL(url).host, ` ${url}/chat/completions `])
    expect(await trying(typed)).toEqual({ models: ["scripted"] });
  expect((await trying("my server")).error.message).toContain("not an address");
  for (const file of ["config.yaml", "companion.json"])
    expect(existsSync(join(user.home, ".metier", file))).toBe(false);

  await app.api("/settings/model", { provider: "custom", baseUrl: new URL(url).host, model: "scripted" });
  expect((await user.metier(["run", "hello"])).stdout).toBe("Hello.\n");
});

test.each(["openai", "anthropic"])("a model of %s is saved only with a key", async (provider) => {
  const app = await launch(createUser());
  const { baseUrl } = (await app.api("/settings")).providers.find(({ name }) => name === provider);
  const saving = (more) => app.api("/settings/model", { provider, baseUrl, model: "first", ...more });
  expect((await saving()).error.code).toBe("no-key");
  expect((await app.api("/settings")).model).toBeUndefined();
  await saving({ key: "a-key" });
  await saving({ model: "second" });
  expect((await app.api("/settings")).model).toBe(`${provider}:second`);
});

test("a key reaches its endpoint, and never the page or another address", async () => {
  const keys = [];
  const answering = (response) => {
    keys.push(response.req.headers.authorization);
    response.writeHead(400).end();
  };
  const [first, second] = [await startEndpoint(() => answering), await startEndpoint(() => answering)];
  const user = createUser();
  const app = await launch(user, { ANTHROPIC_API_KEY: "key-from-the-shell" });
  const connection = { provider: "custom", model: "scripted" };
  await app.api("/settings/model", { ...connection, baseUrl: first.url, key: " key-typed-in\n" });
  await app.settled((await app.api("/chats", { text: "hello" })).id);
  expect(JSON.stringify(await app.api("/settings"))).not.toMatch(/key-typed-in|key-from-the-shell/);
  expect(statSync(join(user.home, ".metier/companion.json")).mode & 0o777).toBe(0o600);
  expect(new Set(keys.splice(0))).toEqual(new Set(["Bearer key-typed-in"]));

  await app.api("/settings/model", { ...connection, baseUrl: second.url });
  await app.settled((await app.api("/chats", { text: "hello" })).id);
  expect(second.requests).not.toEqual([]);
  expect(keys.join()).not.toContain("key-typed-in");
});

test("the agent's tools cannot read a saved key", async () => {
  const user = createUser();
  const path = join(user.home, ".metier/companion.json");
  const calls = [
    ["read_file", { path }],
    ["grep", { pattern: "API_KEY", path }],
    ["bash", { command: "env" }],
  ];
  const endpoint = await startEndpoint([{ calls }, "Done."]);
  const app = await launch(user, {}, ["--workspace", user.home]);
  const connection = { provider: "custom", model: "scripted", baseUrl: endpoint.url };
  await app.api("/settings/model", { ...connection, key: "key-typed-in" });
  const { id } = await app.api("/chats", { text: "look" });
  const [approval] = (await app.settled(id)).approvals;
  await app.api(`/chats/${id}/approvals/${approval.id}`, { allow: approval.tool === "bash" });
  await app.settled(id);
  expect(JSON.stringify(endpoint.requests[1])).toContain("PATH=");
  expect(JSON.stringify(endpoint.requests)).not.toContain("key-typed-in");
});

test("an endpoint that quotes the key in its refusal does not bring it to the page", async () => {
  const key = "key-typed-in-0123456789";
  const endpoint = await startEndpoint(() => ({ status: 401, message: `Wrong key ${key}, sorry` }));
  const app = await launch(createUser());
  await app.api("/settings/model", { provider: "custom", model: "scripted", baseUrl: endpoint.url, key });
  const shown = JSON.stringify(await app.settled((await app.api("/chats", { text: "hello" })).id));
  expect(shown).toContain("Wrong key");
  expect(shown).not.toContain(key);
});

test("a key saved while a chat is open is kept from that chat's commands", async () => {
  const outside = { calls: [["bash", { command: "env", outside_sandbox: true }]] };
  const endpoint = await startEndpoint(["Hello.", outside, "Done."]);
  const app = await launch(createUser(), endpoint.env);
  const { id } = await app.api("/chats", { text: "hello" });
  await app.settled(id);
  const connection = { provider: "custom", model: "scripted", baseUrl: endpoint.url };
  await app.api("/settings/model", { ...connection, key: "key-typed-in" });
  await app.api("/chats", { id, text: "look" });
  const [approval] = (await app.settled(id)).approvals;
  expect(approval.ruleVerdict).toBe("HIGH_RISK");
  await app.api(`/chats/${id}/approvals/${approval.id}`, { allow: true });
  const shown = JSON.stringify(await app.settled(id));
  expect(shown).toContain("PATH=");
  expect(shown).not.toContain("key-typed-in");
});

test("trust shows all that a project would run, but no credential, and fixes the project's endpoints", async () => {
  const token = "q7Zx2Lm9Vb4Nc8Rt1Yw6Kp3Hd5Fg0Js";
  const env = { NODE_OPTIONS: "--require ./hook.js", API_TOKEN: token };
  const providers = { team: { baseUrl: "http://127.0.0.1:1/v1" } };
  const settings = JSON.stringify({ providers, mcpServers: { tool: { command: "tool", env } } });
  const app = await launch(createUser({ project: { ".metier/config.yaml": settings } }));
  const { trust, warnings } = await app.api("/settings");
  expect(warnings).toEqual([expect.stringContaining("need trust")]);
  expect(JSON.stringify(trust)).toContain("--require ./hook.js");
  expect(JSON.stringify(trust)).not.toContain(token);
  expect((await app.request("/settings/trust", { digest: "another" })).ok).toBe(false);
  await app.api("/settings/trust", trust);
  expect((await app.api("/settings")).warnings).toEqual([]);
  const moved = { provider: "team", baseUrl: "127.0.0.1:2", model: "scripted", key: "key-typed-in" };
  expect((await app.api("/settings/model", moved)).error.code).toBe("fixed-address");
});
