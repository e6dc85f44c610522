import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createUser, startEndpoint, writeFiles } from "@metier/testkit";
import { describe, expect, it } from "vitest";
import { gone, hasBrowser, openCompanion, say, seen, seriousFindings } from "../browser.fixture.ts";

describe.runIf(hasBrowser)("the Settings screen", () => {
  it("leads from the first start to a first answer, and never gets the key back", async () => {
    const endpoint = await startEndpoint(["Hello there."]);
    const { page, api } = await openCompanion(createUser());
    await seen(page.getByRole("heading", { name: "Welcome to Metier" }));
    expect(await seriousFindings(page)).toEqual([]);

    await page.getByRole("radio", { name: "Custom" }).check();
    await page.getByLabel("Address").fill("no address");
    await page.getByRole("button", { name: "Test connection" }).click();
    await seen(page.getByRole("alert").getByText("That is not an address"));

    await page.getByLabel("Address").fill(endpoint.url);
    await page.getByLabel("API key").fill("typed-secret");
    await page.getByRole("button", { name: "Test connection" }).click();
    await seen(page.getByText("Connected. It offers 1 model."));
    expect(await page.getByRole("combobox", { name: "Model" }).inputValue()).toBe("scripted");
    await page.getByRole("button", { name: "Save and start" }).click();
    await say(page, "Hello");
    await seen(page.getByRole("log").getByText("Hello there."));

    await page.getByRole("link", { name: "Settings" }).click();
    expect(await page.getByRole("radio", { name: "Custom" }).isChecked()).toBe(true);
    expect(await page.getByLabel("API key").inputValue()).toBe("");
    expect(JSON.stringify(await api("/settings"))).not.toContain("typed-secret");
    await page.getByRole("button", { name: "Forget key" }).click();
    await gone(page.getByRole("button", { name: "Forget key" }));
  });

  it("shows a wrong setting on any screen, goes on once it is mended, and acts once on a double click", async () => {
    const user = createUser({ project: { ".metier/config.yaml": "modle: x\n" } });
    const { page } = await openCompanion(user, {}, "/skills");
    await seen(page.getByRole("alert").getByText("config.yaml:1: modle"));
    expect(await seriousFindings(page)).toEqual([]);
    const mends = [];
    page.on("request", (sent) => sent.url().endsWith("/mend") && mends.push(sent));
    await page.getByRole("button", { name: "Take the line out" }).dblclick();
    await seen(page.getByText("Add your first skill"));
    expect(mends).toHaveLength(1);

    writeFiles(user.project, { ".metier/config.yaml": "lerning: off\n" });
    await seen(page.getByRole("alert").getByText("config.yaml:1: lerning"));
  });

  it("suggests the router for a small model, and shows the tokens that came from its cache", async () => {
    const usage = {
      prompt_tokens: 3000,
      completion_tokens: 5,
      prompt_tokens_details: { cached_tokens: 2500 },
    };
    const reply = { choices: [{ delta: { content: "Hi." }, finish_reason: "stop" }], usage };
    const endpoint = await startEndpoint([(response) => response.end(`data: ${JSON.stringify(reply)}\n\n`)]);
    const { page, api } = await openCompanion(createUser());
    await page.getByRole("radio", { name: "Custom" }).check();
    await page.getByLabel("Address").fill(endpoint.url);
    await page.getByRole("combobox", { name: "Model" }).fill("granite-350m");
    await page.getByRole("button", { name: "Save and start" }).click();
    await seen(page.getByText("A model this small"));
    await say(page, "Hello");
    await seen(page.getByText("3K in (2.5K cached), 5 out"));

    await page.getByRole("link", { name: "Settings" }).click();
    const saved = page.waitForResponse((response) => response.request().method() === "POST");
    await page.getByRole("radio", { name: "Before each turn" }).click();
    await saved;
    expect((await api("/settings")).router).toBe(true);
  });

  it("shows what trust would let in, and that it has lapsed once an editor changes that", async () => {
    const user = createUser({ project: { ".metier/config.yaml": "approval:\n  mode: auto\n" } });
    const { page } = await openCompanion(user, {}, "/settings");
    const auto = page.getByRole("radio", { name: "Auto" });
    await seen(page.getByText('approval.mode: "auto"'));
    expect(await auto.isChecked()).toBe(false);

    await page.getByRole("button", { name: "Trust this project" }).click();
    await seen(page.getByText("Trusted", { exact: true }));
    expect([await auto.isChecked(), await auto.isDisabled()]).toEqual([true, true]);

    writeFiles(user.project, { ".metier/config.yaml": "approval:\n  mode: auto\nlearning: auto\n" });
    await seen(page.getByText("Lapsed", { exact: true }));
    expect(await auto.isChecked()).toBe(false);
  });

  it("saves the approval mode for the command line too, and keeps the theme through a reload", async () => {
    const user = createUser();
    const { page } = await openCompanion(user, {}, "/settings");
    await page.getByRole("radio", { name: "Dark" }).check();
    const saved = page.waitForResponse((response) => response.request().method() === "POST");
    await page.getByRole("radio", { name: "Auto" }).click();
    await saved;
    expect(readFileSync(join(user.home, ".metier/config.yaml"), "utf8")).toContain("mode: auto");

    await page.reload();
    await seen(page.getByRole("radio", { name: "Auto", checked: true }));
    expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe("dark");
  });

  it("moves to another folder with its own skills, and says why it cannot move to a missing one", async () => {
    const user = createUser({
      home: {
        "shop/.metier/skills/pricing/SKILL.md": "---\nname: pricing\ndescription: Prices.\n---\nBody.",
      },
    });
    const { page } = await openCompanion(user, (await startEndpoint([])).env, "/settings");
    await page.getByLabel("Folder").fill("~/missing");
    await page.keyboard.press("Enter");
    await seen(page.getByRole("alert").getByText("missing"));

    await page.getByLabel("Folder").fill("~/shop");
    await page.keyboard.press("Enter");
    await seen(page.getByRole("navigation").getByText("shop"));
    await page.getByRole("link", { name: "Chat" }).click();
    await page.getByRole("textbox", { name: "Message" }).fill("/pri");
    await seen(page.getByRole("option", { name: "/pricing" }));
  });
});
