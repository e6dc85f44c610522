import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { startCompanion } from "../companion.mjs";
import { createUser, skillText, startEndpoint } from "../testkit/src/index.ts";
import { type } from "./machine.fixture.ts";

const PATIENCE_MS = 90_000;

/** A user with one skill, and a model that loads it and a bundled one, searches its file, and answers. */
async function newUser(PATH: string) {
  const user = createUser({
    project: { ".claude/skills/release/SKILL.md": skillText("release", "Use to release.", "Tag it first.") },
  });
  const endpoint = await startEndpoint([
    { calls: [["skill", { name: "release" }]] },
    { calls: [["skill", { name: "skill-authoring" }]] },
    { calls: [["grep", { pattern: "Tag it", path: ".claude/skills/release" }]] },
    "Released.",
  ]);
  const expectToolsToHaveRun = () => {
    const results = endpoint.requests.at(-1)?.messages.filter(({ role }) => role === "tool");
    expect(results?.map(({ content }) => content)).toEqual([
      expect.stringContaining("Tag it first."),
      expect.stringContaining("references/evals.md"),
      expect.stringContaining("Tag it first."),
    ]);
  };
  return { shell: { cwd: user.project, env: { ...user.env, ...endpoint.env, PATH } }, expectToolsToHaveRun };
}

/** The main job, with the `metier` on `PATH`. */
export async function expectCommandToWork(PATH: string) {
  const { shell, expectToolsToHaveRun } = await newUser(PATH);
  const metier = async (...args: string[]) => {
    const run = promisify(execFile)("metier", args, {
      ...shell,
      timeout: PATIENCE_MS,
      killSignal: "SIGKILL",
    });
    // Piped input is part of a prompt, so it has to end.
    run.child.stdin?.end();
    return (await run).stdout;
  };
  expect(await metier("run", "Cut a release")).toBe("Released.\n");
  expectToolsToHaveRun();

  // These need the native module, and the gate's rules, which load on demand.
  expect(JSON.parse(await metier("skill", "history", "release", "--json")).versions).toHaveLength(1);
  expect(JSON.parse(await metier("skill", "search", "tag", "--json")).results[0].id).toBe("release");
  expect(JSON.parse(await metier("skill", "scan", ".claude", "--json")).skills[0].verdict).toBe("pass");
}

/** The same job in a browser, on the page of the `metier-companion` on `PATH`. */
export async function expectCompanionToWork(PATH: string) {
  const { shell, expectToolsToHaveRun } = await newUser(PATH);
  const { child, closed, ready } = startCompanion(["metier-companion", "--workspace", shell.cwd], shell);
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await closed;
  });
  const { address } = await ready;

  const browser = await chromium.launch({ executablePath: (await type("command -v chromium", ".")).trim() });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const faults: string[] = [];
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("response", (response) => response.status() >= 400 && faults.push(response.url()));

  await page.goto(address);
  await page.getByLabel("Message", { exact: true }).fill("Cut a release");
  await page.keyboard.press("Enter");
  await page.getByText("Released.").first().waitFor();
  expectToolsToHaveRun();
  await page.getByRole("navigation").getByRole("link", { name: "Skills" }).click();
  await page.getByText("Use to release.").first().waitFor();
  expect(faults).toEqual([]);
}
