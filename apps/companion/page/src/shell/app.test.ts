import { createUser, skillText, startEndpoint, writeFiles } from "@metier/testkit";
import { describe, expect, it } from "vitest";
import { launch } from "../../../src/companion.fixture.ts";
import { hasBrowser, openCompanion, say, seen, seriousFindings } from "../browser.fixture.ts";

describe.runIf(hasBrowser)("the window", () => {
  it("opens on a new chat, and keeps the token out of its address", async () => {
    const { page, origin } = await openCompanion(createUser(), (await startEndpoint([])).env);
    await seen(page.getByRole("textbox", { name: "Message" }));
    expect(page.url()).toBe(`${origin}/chat/new`);
    expect(await seriousFindings(page)).toEqual([]);
  });

  it("waits for a stopped server, and joins the next launch with the chat still there", async () => {
    const user = createUser();
    const { env } = await startEndpoint(["Before the restart."]);
    const { page, port, stop } = await openCompanion(user, env);
    await say(page, "Hello");
    await seen(page.getByText("Before the restart."));
    await stop();
    await seen(page.getByText("Reconnecting"));
    await seen(page.getByText("Before the restart."));

    const next = await launch(user, env, ["--workspace", user.project, "--port", port]);
    await seen(page.getByRole("heading", { name: "This window has no key" }));
    await (await page.context().newPage()).goto(next.address);
    await seen(page.getByText("Before the restart."));
  });

  it("works with more tabs than a browser has connections, and a hidden one catches up", async () => {
    const user = createUser();
    const { page, origin } = await openCompanion(user, {}, "/skills");
    // A headless browser hides no tab by itself.
    const setHidden = (tab, hidden) =>
      tab.evaluate(`Object.defineProperty(document, "hidden", { value: ${hidden}, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"))`);
    const tabs = [];
    while (tabs.length < 6) {
      const tab = await page.context().newPage();
      await tab.goto(`${origin}/skills`);
      await seen(tab.getByRole("listbox"));
      await setHidden(tab, true);
      tabs.push(tab);
    }
    await setHidden(page, true);
    writeFiles(user.project, { ".metier/skills/fresh/SKILL.md": skillText("fresh") });
    await seen(page.getByRole("option", { name: /^fresh/ }));
    await setHidden(tabs[5], false);
    await seen(tabs[5].getByRole("option", { name: /^fresh/ }));
  });

  it("can be steered by the keyboard alone", async () => {
    const user = createUser();
    const { env } = await startEndpoint([{ calls: [["bash", { command: "touch ran" }]] }, "It ran."]);
    const { page } = await openCompanion(user, env);
    const focused = page.locator(":focus");
    await seen(page.getByRole("textbox", { name: "Message" }).and(focused));
    await page.keyboard.press("Escape");
    await page.keyboard.press("4");
    await seen(page.getByRole("heading", { name: "Memory" }));
    await page.keyboard.press("n");
    await seen(page.getByRole("textbox", { name: "Message" }).and(focused));
    await page.keyboard.type("Say 4 and n\n");
    await seen(page.getByRole("region", { name: "Approval" }));
    await page.keyboard.press("Shift+Tab");
    expect(await focused.textContent()).toBe("Allow once");
    await page.keyboard.press("Enter");
    await seen(page.getByText("It ran."));
    await seen(page.getByRole("textbox", { name: "Message" }).and(focused));
  });
});
