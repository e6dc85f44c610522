import { PassThrough } from "node:stream";
import { skillText, writeFiles } from "@metier/testkit";
import { Client } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { describe, expect, test } from "vitest";
import { setUp } from "../runtime.fixture.ts";

const INVOICES = {
  "invoices/SKILL.md": skillText("invoices", "Issues invoices.", "Number them by year.", "license: MIT"),
  "invoices/references/Q&A #2.md": "19%",
  "invoices/logo.png": Buffer.from([0x89, 0x50, 0x00, 0xff]),
  "invoices/.env": "private",
  "invoices/evals/evals.json": "{}",
  "invoices/refunds/SKILL.md": skillText("refunds"),
  "invoices/void/SKILL.md": skillText("void", "Voids.", "Do.", "disable-model-invocation: true"),
};

async function serve(skills, mode = "auto", name = "test") {
  const home = Object.fromEntries(
    Object.entries(skills).map(([path, text]) => [`.agents/skills/${path}`, text]),
  );
  const made = await setUp({ home, settings: { skills: { bundled: false } } });
  const [input, output] = [new PassThrough(), new PassThrough()];
  const serving = made.runtime.mcp.serve({ input, output });
  const client = new Client({ name, version: "1" }, { versionNegotiation: { mode } });
  await Promise.race([serving, client.connect(new StdioServerTransport(output, input))]);
  return { ...made, client, skills: new SkillsClient(client) };
}

describe.each([
  ["auto", "modern"],
  ["legacy", "legacy"],
])("the official client in %s mode", (mode, era) => {
  test("lists skills, and verifies each of their files", async () => {
    const { client, skills, runtime } = await serve(INVOICES, mode);
    expect(client.getProtocolEra()).toBe(era);
    const [invoices, ...others] = (await skills.list()).skills;
    expect(others.map(({ uri }) => uri)).toEqual(["skill://invoices/refunds/SKILL.md"]);
    expect(invoices.frontmatter).toEqual({
      name: "invoices",
      description: "Issues invoices.",
      license: "MIT",
    });
    expect(invoices.resources.map(({ uri }) => uri)).toEqual([
      "skill://invoices/SKILL.md",
      "skill://invoices/logo.png",
      "skill://invoices/references/Q&A%20%232.md",
      "skill://invoices/refunds/SKILL.md",
    ]);
    expect((await skills.get(invoices.uri)).skill).toEqual(invoices);
    expect((await runtime.care.stats("invoices")).skills[0].loads).toBe(0);

    for (const { uri } of invoices.resources) expect((await skills.read(invoices, uri)).verified).toBe(true);
    expect((await runtime.care.stats("invoices")).skills[0].loads).toBe(1);
  });

  test("is refused whatever is not an offered skill's SKILL.md", async () => {
    const { skills } = await serve(INVOICES, mode);
    for (const path of ["invoices", "invoices/logo.png", "invoices/void/SKILL.md", "none/SKILL.md"])
      await expect(skills.get(`skill://${path}`), path).rejects.toMatchObject({ code: -32602 });
  });
});

test.each([
  ["card.md", "---\ntitle: A card\ndescription: Mine.\n---\nBody.", { name: "card", title: "A card" }],
  [
    "x/SKILL.md",
    "---\nname: PDF Tools\ndescription: Use when: asked\n---\nBody.",
    { name: "pdf-tools", description: "Use when: asked" },
  ],
  [
    "x/SKILL.md",
    skillText("x", "Mine.", "Body.", "metadata: { n: 1, tags: [a] }"),
    { metadata: { n: "1", tags: '["a"]' } },
  ],
  ["x/SKILL.md", skillText("x", "é".repeat(1_100), "Body."), { description: `${"é".repeat(1_023)}…` }],
  ["x/SKILL.md", "Body.", { name: "x", description: "Body." }],
])(
  "a skill that breaks the standard is listed in a form that follows it (%#)",
  async (path, text, fields) => {
    const { skills, client, warnings } = await serve({ [path]: text });
    const [entry] = (await skills.list()).skills;
    expect(entry.uri).toMatch(/^skill:\/\/metier\.standard\//);
    expect((await skills.get(entry.uri)).skill).toEqual(entry);
    const { verified, frontmatter, body } = await skills.read(entry);
    expect([verified, body.trim(), warnings]).toEqual([true, "Body.", []]);
    expect(frontmatter).toMatchObject(fields);
    const [original] = (await client.readResource({ uri: entry.uri.replace("metier.standard/", "") }))
      .contents;
    expect(original.text).toEqual(text);
  },
);

test("a skill that the extension cannot carry costs a warning, and no other skill", async () => {
  const files = Array.from({ length: 512 }, (_, n) => [`many/${n}.txt`, ""]);
  const { skills, warnings } = await serve({
    "größen.md": skillText("größen"),
    "huge/SKILL.md": skillText("huge"),
    "huge/data.csv": Buffer.alloc(5 * 2 ** 20 + 1),
    "many/SKILL.md": skillText("many"),
    ...Object.fromEntries(files),
    "notes/SKILL.md": skillText("notes"),
  });
  expect((await skills.list()).skills.map(({ uri }) => uri)).toEqual(["skill://notes/SKILL.md"]);
  expect(warnings).toEqual([
    expect.stringMatching(/^größen is left out.*lowercase letters/),
    expect.stringMatching(/^huge is left out.*larger than 5 MiB/),
    expect.stringMatching(/^many is left out.*over 512 files/),
  ]);
});

test("a client of the 2026 revision is known by its name, and hears of changes once it listens", async () => {
  const many = Array.from({ length: 40 }, (_, n) => [
    `s${n}.md`,
    skillText(`s${n}`, "Handles things. ".repeat(9)),
  ]);
  const { client, skills, user } = await serve(Object.fromEntries(many), "auto", "claude-code");
  expect((await client.listTools()).tools[0].description.length).toBeLessThanOrEqual(2_048);
  const told = new Promise((resolve) =>
    client.setNotificationHandler("notifications/resources/list_changed", resolve),
  );
  await client.listen({ resourcesListChanged: true });
  writeFiles(user.project, { ".metier/skills/fresh/SKILL.md": skillText("fresh") });
  await told;
  expect((await skills.list()).skills[0].uri).toBe("skill://fresh/SKILL.md");
});
