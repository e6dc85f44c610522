import { spawn } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createUser, scratchFolder, startEndpoint } from "@metier/testkit";
import { chromium } from "playwright-core";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import which from "which";
import { COMPANION_BIN, SOON } from "../../../src/companion.fixture.ts";
import { hasBrowser, openCompanion, seen } from "../browser.fixture.ts";

// A headless browser has no desktop to look at, and its window never loses the focus.
const OBSERVED = `window.raised = [];
  window.Notification = class extends Notification {
    constructor(...args) { super(...args); raised.push(this); }
  };
  document.hasFocus = () => !window.away;`;

describe.runIf(hasBrowser)("the desktop", () => {
  it("is notified of an approval while the person is away, and a click leads to it; otherwise a toast shows", async () => {
    const { env } = await startEndpoint([
      { calls: [["bash", { command: "touch made" }]] },
      "Made.",
      "Again.",
    ]);
    const { page, api } = await openCompanion(createUser(), env, "/memory", {
      permissions: ["notifications"],
    });
    await page.addInitScript(OBSERVED);
    const listening = page.waitForResponse(/api\/events/);
    await page.reload();
    await listening;
    await page.evaluate("window.away = true");
    const raised = () => page.evaluate("raised.map(({ title }) => title)");

    const { id } = await api("/chats", { text: "Make a file" });
    await expect.poll(raised, SOON).toEqual(["Make a file"]);
    await page.evaluate('window.away = false; raised[0].dispatchEvent(new Event("click"))');
    await page.getByRole("button", { name: "Allow once" }).click();
    await seen(page.getByRole("log").getByText("Made."));
    await expect.poll(() => api(`/chats/${id}`), SOON).toMatchObject({ running: false });

    await page.keyboard.press("Escape");
    await page.getByRole("link", { name: "Memory" }).click();
    await api("/chats", { text: "Once more" });
    await seen(page.getByRole("status").getByText("Once more"));
    expect(await raised()).toHaveLength(1);
  });

  it.runIf(process.platform === "linux")("gets a window of the app's own, which has its key", async () => {
    const [user, bin, profile] = [createUser(), scratchFolder(), scratchFolder()];
    const flags = `--headless --no-sandbox --no-first-run --remote-debugging-port=0 --user-data-dir=${profile} '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'`;
    // The first name that the companion looks for.
    writeFileSync(
      join(bin, "google-chrome"),
      `#!/bin/sh\necho $$ > "$HOME/pid"\nexec ${which.sync("chromium")} ${flags} "$@"\n`,
      {
        mode: 0o755,
      },
    );
    const env = { ...user.env, PATH: bin + delimiter + process.env.PATH };
    const server = spawn(process.execPath, [COMPANION_BIN, "--port", "0"], { env, stdio: "ignore" });
    onTestFinished(() => void server.kill());

    const port = () => readFileSync(join(profile, "DevToolsActivePort"), "utf8").split("\n")[0];
    await expect.poll(port, SOON).toMatch(/^\d+$/);
    const pid = Number(readFileSync(join(user.home, "pid"), "utf8"));
    // The browser writes to its profile until it has gone.
    onTestFinished(async () => {
      process.kill(-pid, "SIGKILL");
      await vi.waitUntil(() => !existsSync(`/proc/${pid}`), SOON);
    });
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port()}`);
    const pages = () => browser.contexts()[0].pages();
    await expect
      .poll(() => pages().map((page) => page.url()), SOON)
      .toEqual([expect.stringMatching(/:\d+\/settings$/)]);
    await seen(pages()[0].getByRole("heading", { name: "Welcome to Metier" }));
    expect(await pages()[0].evaluate('matchMedia("(display-mode: standalone)").matches')).toBe(true);
  });
});
