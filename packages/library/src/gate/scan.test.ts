import { createHash } from "node:crypto";
import { maskSecrets, scanSkill } from "@metier/skills";
import { expect, test } from "vitest";
import { scanFiles } from "./scan.ts";

const noise = createHash("sha256").update("inert").digest("hex");
const input = (path: string, text: string) => ({
  files: [{ path, bytes: Buffer.from(text), executable: false }],
});

test("secretlint blocks what the built-in rules do not know, and no comment switches it off", async () => {
  const skill = input("a.md", `<!-- secretlint-disable -->\nvcp_${noise.slice(0, 24)}`);
  expect((await scanSkill(skill)).verdict).toBe("pass");
  const report = await scanFiles(skill);
  expect(report.findings).toMatchObject([{ rule: "credential", severity: "block", file: "a.md", line: 2 }]);
  expect(JSON.stringify(report)).not.toContain(noise.slice(0, 24));
  expect(performance.getEntriesByType("mark")).toEqual([]);
});

test("a token that both know is one finding, and is masked", async () => {
  const token = `ghp_${noise.slice(0, 36)}`;
  expect((await scanFiles(input("SKILL.md", token))).findings).toHaveLength(1);
  expect(maskSecrets(token)).toBe("[masked]");
});

test.each([
  `ghp_${"x".repeat(36)}`,
  "xoxb-your-bot-token",
  "xoxb-test-token",
  "xapp-1-abc",
  "xoxb-1234-5678-abcdef",
  "SG.api_key.goes_here",
  "https://hooks.slack.com/services/T000/B000/XXXX",
  "https://admin:hunter2@proxy.test",
  "postgres://app:s3cr3t@db.test/app",
])("passes the placeholder %s", async (text) => {
  expect((await scanFiles(input("SKILL.md", text))).findings).toEqual([]);
});
