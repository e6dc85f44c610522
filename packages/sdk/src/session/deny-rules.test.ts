import { join } from "node:path";
import { createUser } from "@metier/testkit";
import { expect, test } from "vitest";
import { calling, say, setUp } from "../runtime.fixture.ts";
import { deniedPaths, translateRule } from "./deny-rules.ts";

const claude = (...deny) => JSON.stringify({ permissions: { deny } });
const place = { cwd: "/h/p[1]/web", projectRoot: "/h/p[1]", home: { user: "/h" }, env: {} };
const ROOT = "/h/p\\[1\\]";

test.each([
  ["read_file(.env)", [`${ROOT}/**/.env`]],
  ["read_file( '.env' )", [`${ROOT}/**/.env`]],
  ["READ_FILE(secrets/)", [`${ROOT}/**/secrets/`]],
  ["grep(./.env)", [`${ROOT}/.env`]],
  ["read_file(config\\prod.json)", [`${ROOT}/config/prod.json`]],
  ["read_file(../other)", ["/h/other"]],
  ["read_file($HOME/.keys/**)", ["/h/.keys/**"]],
  ["read_file(/srv/keys)", ["/srv/keys", `${ROOT}/srv/keys`]],
  ["read_file(//srv/keys)", ["/srv/keys"]],
  ['Read("/lib")', [`${ROOT}/lib`]],
  ["Read(./.env)", [`${ROOT}/.env`, `${ROOT}/web/.env`]],
  ["Read(/lib/**)", [`${ROOT}/lib/**`]],
  ["Read(//srv/keys)", ["/srv/keys"]],
  ["Read(/h/notes)", ["/h/notes"]],
  ["Read(~/notes)", ["/h/notes"]],
  ["Read($HOME/notes)", ["/h/notes"]],
])("%s closes %j", (rule, read) => {
  expect(deniedPaths(translateRule(rule, place), place.projectRoot, "/h")).toEqual({ read, write: [] });
});

test.each([
  ["Read(./.env)", [`${ROOT}/web/.env`, `${ROOT}/web/app/.env`]],
  ["Read(/lib/**)", [`${ROOT}/web/lib/**`]],
  ["Read(*.pem)", [`${ROOT}/web/**/*.pem`]],
  ["Read(../keys)", [`${ROOT}/keys`, `${ROOT}/web/keys`]],
])("in the settings of web/, seen from web/app, %s closes %j", (rule, read) => {
  const source = { file: `${place.cwd}/.claude/settings.json`, folder: place.cwd };
  const rules = translateRule(rule, { ...place, cwd: `${place.cwd}/app` }, source);
  expect(deniedPaths(rules, place.projectRoot, "/h").read).toEqual(read);
});

test("the settings of each folder up to the root count, and only a person can change them", async () => {
  const user = createUser({
    project: {
      "web/.claude/settings.json": claude("Read(./.env)"),
      "web/app/.claude/settings.local.json": claude("Read(/key)"),
      ...Object.fromEntries([".env", "web/.env", "web/app/key"].map((path) => [path, "text"])),
    },
  });
  const reads = ["../.env", "key", "../../.env"].map((path) => ["read_file", { path }]);
  const rewrite = ["write_file", { path: "../.claude/settings.json", content: "{}" }];
  const script = [...[rewrite, ...reads].map((call) => calling(call)), "ok"];
  const { runtime } = await setUp({ user, cwd: join(user.project, "web/app"), script });
  const { results } = await say(await runtime.sessions.create({ allow: ["write_file"] }), "go");
  expect(results).toEqual(
    ["only a person", "is denied", "is denied", "text"].map((text) => expect.stringContaining(text)),
  );
});

test.each([
  ["Read", ["read_file", "grep", "glob"]],
  ["Write(*.lock)", ["write_file(*.lock)"]],
  ["Bash(git push *)", ["bash(git push *)"]],
  ["WebFetch(domain:example.com)", ["web_fetch(example.com)"]],
  ["mcp__db", ["mcp__db__*"]],
  ["mcp__db__drop", ["mcp__db__drop"]],
])("Claude Code's %s is %j", (rule, rules) => {
  expect(translateRule(rule, place)).toEqual(rules);
});

test.each([
  [
    "an untrusted project's settings",
    { project: { ".metier/config.yaml": "approval:\n  deny: [read_file(.env), 'bash(git push:*)']" } },
  ],
  [
    "the project's Claude Code settings",
    { project: { ".claude/settings.json": `\ufeff${claude("Read(./.env)", "Bash(git push:*)")}` } },
  ],
  [
    "the user's Claude Code settings",
    { home: { ".claude/settings.json": claude("Read(**/.env)", "Bash(git push *)") } },
  ],
])("rules in %s beat every grant", async (_, { home, project }) => {
  const user = createUser({ home, project: { ...project, ".env": "PIN=1234" } });
  const script = [
    calling(
      ["read_file", { path: join(user.project, ".env") }],
      ["grep", { pattern: "PIN" }],
      ["bash", { command: "cat .env" }],
      ["bash", { command: "true && git push" }],
    ),
    "ok",
  ];
  const { runtime, model, warnings } = await setUp({ user, script });
  const session = await runtime.sessions.create({ allow: ["bash"], auto: true, approve: () => true });
  const { results } = await say(session, "look at @.env", { files: [".env"] });
  expect(JSON.stringify(model.requests)).not.toContain("1234");
  expect([results[0], results[1], results[4]]).toEqual(
    ["is denied", "is denied", "rule bash(git push"].map((text) => expect.stringContaining(text)),
  );
  expect(warnings.join()).not.toContain("trust");
});

test.each(["keys/", "/keys", "./keys/**", "cle\u0301"])(
  "read_file(%s) keeps a file out of the instructions",
  async (path) => {
    const { session, model } = await setUp({
      project: { "AGENTS.md": "See @keys/clé and @open.md", "keys/clé": "PIN=1234", "open.md": "Be brief." },
      settings: { approval: { deny: [`read_file(${path})`] } },
    });
    await say(session, "hello");
    expect(model.requests[0].system).toContain("Be brief.");
    expect(model.requests[0].system).not.toContain("1234");
  },
);

test("a denied file of instructions is left out, and the user is told", async () => {
  const { session, model, warnings } = await setUp({
    project: { "AGENTS.md": "Be brief.", "CLAUDE.local.md": "PIN=1234" },
    settings: { approval: { deny: ["read_file(CLAUDE.local.md)", "edit_file(AGENTS.md)"] } },
  });
  await say(session, "hello");
  expect(model.requests[0].system.match(/Be brief|1234/g)).toEqual(["Be brief"]);
  expect(warnings).toEqual(["CLAUDE.local.md: Not read as instructions, since a deny rule covers it."]);
});

test.each([".env", "secrets/**", "'*.pem'"])(
  "the bare path %s is no rule, and the error says what is",
  async (path) => {
    const project = { ".metier/config.yaml": `approval:\n  deny: [bash(rm:*), ${path}]` };
    await expect(setUp({ project })).rejects.toThrow("write read_file(<path>)");
  },
);

test("a grant that ends as Claude Code's prefixes do is warned of", async () => {
  const { warnings } = await setUp({ settings: { approval: { allow: ["Bash(npm test *)"] } } });
  expect(warnings).toEqual([expect.stringContaining("write Bash(npm test:*).")]);
});

test("no grant lets the agent take a deny rule out of Claude Code's settings", async () => {
  const rewrite = (name) => ["write_file", { path: `.claude/${name}.json`, content: "{}" }];
  const { runtime } = await setUp({
    project: {
      ".claude/settings.local.json": claude("Read(./.env)"),
      ".claude/settings.json": claude(),
      ".env": "1",
    },
    script: [calling(rewrite("settings.local"), rewrite("settings"), ["read_file", { path: ".env" }]), "ok"],
  });
  const { results } = await say(await runtime.sessions.create({ allow: ["write_file"] }), "go");
  expect(results).toEqual(
    ["only a person", "Edited", "is denied"].map((text) => expect.stringContaining(text)),
  );
});

test("a deny rule that can match nothing is warned of", async () => {
  const { warnings } = await setUp({
    settings: { approval: { deny: ["readfile(.env)", "task(x)", "Read(.env)"] } },
  });
  expect(warnings).toEqual(
    ["readfile(.env) names no tool", "task(x) covers nothing"].map((text) => expect.stringContaining(text)),
  );
});

test("Claude Code's settings that cannot be read are named, since a rule may be missed", async () => {
  const project = {
    ".claude/settings.json": '{"permissions": {"deny": ["Read(./.env)",]}}',
    ".claude/settings.local.json": "",
  };
  const { session, warnings } = await setUp({ project });
  await say(session, "hello");
  expect(warnings).toEqual([expect.stringMatching(/settings\.json is not plain JSON/)]);
});
