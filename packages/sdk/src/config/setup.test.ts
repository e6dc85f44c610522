import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createUser, startEndpoint } from "@metier/testkit";
import { describe, expect, test } from "vitest";
import { createRuntime } from "../index.ts";

const FILE = ".metier/config.yaml";

async function configOf(text, env) {
  const [user, warnings] = [createUser({ home: { [FILE]: text } }), []];
  const onWarning = (message) => warnings.push(message);
  const { config } = await createRuntime({ cwd: user.project, env: { ...user.env, ...env }, onWarning });
  const settings = async () =>
    Object.fromEntries((await config.show()).settings.map(({ key, value }) => [key, value]));
  return { config, warnings, settings, file: () => readFileSync(join(user.home, FILE), "utf8") };
}

describe("setting up a provider", () => {
  const OLD =
    "providers:\n  box:\n    baseUrl: http://127.0.0.1:1/v1\n    apiKeyEnv: BOX_KEY\n    headers:\n      x-token: secret\n";

  test("tries a typed address without saving it, and names it when it is saved", async () => {
    const [{ url }, { config, file, settings }] = [await startEndpoint([]), await configOf("")];
    const plan = await config.planProvider(` ${new URL(url).host} `);
    expect([await config.listModels(plan), file()]).toEqual([["scripted"], ""]);
    await config.saveProvider(plan);
    expect(await settings()).toMatchObject({ "providers.local.baseUrl": url });
    expect(await config.planProvider(url)).toMatchObject({ name: "local", isNewAddress: false });
  });

  test("leaves its key and headers behind when it moves, and only then", async () => {
    const { config, file } = await configOf(OLD);
    await config.saveProvider(await config.planProvider("127.0.0.1:1", "box"));
    expect(file()).toBe(OLD);
    await config.saveProvider(await config.planProvider("127.0.0.1:2", "box"));
    expect(file()).toBe("providers:\n  box:\n    baseUrl: http://127.0.0.1:2/v1\n");
  });

  test("never moves OpenAI, and keeps an address that only a variable gave", async () => {
    const { config } = await configOf("", { OPENAI_BASE_URL: "http://127.0.0.1:1/v1" });
    await expect(config.planProvider("127.0.0.1:2", "openai")).rejects.toMatchObject({
      code: "fixed-address",
    });
    expect(await config.planProvider("127.0.0.1:1")).toMatchObject({ name: "local", isNewAddress: true });
  });

  test("suggests the router for a small local model, until the user has chosen", async () => {
    const { config } = await configOf(OLD);
    expect([
      await config.suggestsRouter("box:qwen3:1.7b"),
      await config.suggestsRouter("box:qwen3:32b"),
    ]).toEqual([true, false]);
    await config.set("skills.router", false);
    expect(await config.suggestsRouter("box:qwen3:1.7b")).toBe(false);
  });
});

describe("a server's block that was pasted from another client", () => {
  const pasted = (more) => JSON.stringify({ mcpServers: { git: { command: "git-mcp", ...more } } }, null, 2);
  const serverIn = async ({ settings }) =>
    Object.entries(await settings()).filter(([key]) => key.startsWith("mcpServers"));

  test("is read with a warning for each key of theirs, and grants nothing", async () => {
    const theirs = await configOf(
      pasted({ alwaysAllow: ["push"], autoApprove: ["push"], transportType: "stdio" }),
    );
    expect(await serverIn(theirs)).toEqual([["mcpServers.git.command", "git-mcp"]]);
    expect(theirs.warnings).toEqual([
      expect.stringMatching(/config\.yaml:5: mcpServers\.git\.alwaysAllow .* grants nothing .* safeTools/),
      expect.stringContaining("autoApprove"),
      expect.stringMatching(/transportType .* is ignored/),
    ]);
  });

  test("stays off if they turned it off", async () => {
    expect(await (await configOf(pasted({ enabled: false }))).settings()).toMatchObject({
      "mcpServers.git.disabled": true,
    });
  });

  test("does not stop other settings from being set, but no such key can be", async () => {
    const { config, file } = await configOf(pasted({ alwaysAllow: [] }));
    await config.set("maxSteps", 5);
    await expect(config.set("mcpServers.git.autoApprove", "push")).rejects.toThrow("is not a setting");
    expect([file().includes("maxSteps"), file().includes("autoApprove")]).toEqual([true, false]);
  });
});
