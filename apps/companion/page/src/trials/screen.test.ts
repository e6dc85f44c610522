import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createUser, scratchFolder, skillText, startEndpoint, writeFiles } from "@metier/testkit";
import { describe, expect, test } from "vitest";
import { SOON } from "../../../src/companion.fixture.ts";
import { gone, hasBrowser, openCompanion, seen, seriousFindings } from "../browser.fixture.ts";

const FILE = ".metier/skills/notes/SKILL.md";
const notes = (body) => skillText("notes", "Use for notes.", body);
const evals = [1, 2, 3, 4, 5, 6].map((id) => ({ id, prompt: `Task ${id}`, checks: [{ contains: "GOOD" }] }));
const library = (body) => ({
  home: { ".metier/config.yaml": "verify:\n  repeats: 1\n  concurrency: 1\n" },
  project: { [FILE]: notes(body), ".metier/skills/notes/evals/evals.json": JSON.stringify({ evals }) },
});
const obedient = ({ messages }) =>
  /Say (\w+)\./.exec(messages.at(-1).content)?.[1] ?? { calls: [["skill", { name: "notes" }]] };

describe.runIf(hasBrowser)("the Trials screen", () => {
  test("takes what the agent wrote through verification and promotion, and history reverts it", async () => {
    const user = createUser(library("Say BAD."));
    const write = {
      calls: [["write_skill", { name: "notes", description: "Use for notes.", body: "Say GOOD." }]],
    };
    const { env } = await startEndpoint((request, index) => [write, "Written."][index] ?? obedient(request));
    const { page, api, settled } = await openCompanion(user, env, "/trials");
    const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
    await seen(page.getByText("No skill waits for you."));

    const { id } = await api("/chats", { text: "improve it" });
    await api(`/chats/${id}/approvals/${(await settled(id)).approvals[0].id}`, { allow: true });
    await page
      .getByRole("region", { name: "Inbox" })
      .getByRole("link", { name: /notes.*6 cases/ })
      .press("Enter");
    await seen(page.locator("[aria-label=Evidence]:focus"));
    await seen(page.locator("[data-kind=added]", { hasText: "Say GOOD." }));

    await press("Verify");
    await seen(page.getByRole("heading", { name: "The evidence says promote" }));
    await seen(page.locator("[aria-label=Evidence]:focus"));
    expect(await page.getByRole("img", { name: "The baseline passed 0 of 1" }).count()).toBe(6);
    expect(await page.getByRole("img", { name: "The candidate passed 1 of 1" }).count()).toBe(6);
    expect(await page.getByRole("img", { name: "The candidate met it in 1 of 1" }).count()).toBe(6);
    await page.getByText("Task 3").click();
    await seen(page.getByRole("article", { name: "Baseline" }).getByText("BAD", { exact: true }));
    await seen(page.getByRole("article", { name: "Candidate" }).getByText("GOOD", { exact: true }));
    expect(await seriousFindings(page)).toEqual([]);

    await press("Promote");
    await press("Promote", page.getByRole("dialog"));
    await seen(page.getByText("No skill waits for you."));

    await page.getByRole("link", { name: "Pick any skill to verify" }).click();
    await page.getByRole("option", { name: /^notes/ }).click();
    await page.getByRole("link", { name: "History" }).click();
    await seen(page.locator("summary", { hasText: /v3.*Promoted.*Verdict: Promote/ }));
    await page.getByText("Found on disk").click();
    await press("Revert to version 1");
    await seen(page.getByRole("dialog").locator("[data-kind=added]", { hasText: "Say BAD." }));
    expect(readFileSync(join(user.project, FILE), "utf8")).toContain("Say GOOD.");
    await press("Revert", page.getByRole("dialog"));
    await seen(page.getByText("Reverted to version 1"));
    expect(readFileSync(join(user.project, FILE), "utf8")).toBe(notes("Say BAD."));
    expect(await seriousFindings(page)).toEqual([]);
  });

  test("shows progress across a reload, goes on after a stop, and says when a verdict is stale", async () => {
    const user = createUser(library("Be good."));
    const { env, requests } = await startEndpoint((_, index) => (index === 3 ? { hang: true } : "GOOD"));
    const { page } = await openCompanion(user, env, "/trials/notes");
    const evidence = page.getByRole("region", { name: "Evidence" });
    await evidence.getByRole("button", { name: "Verify" }).click();
    await expect.poll(() => requests.length, SOON).toBe(4);
    await page.reload();
    await seen(evidence.getByText("3 of 12 runs"));
    expect(await seriousFindings(page)).toEqual([]);

    await evidence.getByRole("button", { name: "Stop" }).click();
    await evidence.getByRole("button", { name: "Go on verifying" }).click();
    await seen(page.getByRole("heading", { name: "The evidence does not settle it" }));
    await gone(evidence.getByRole("alert"));
    expect(requests).toHaveLength(13);

    writeFiles(user.project, { [FILE]: notes("Be better.") });
    await seen(page.getByText("This verdict is stale"));
  });

  test("says what a skill that is no trial lacks, before anything is run", async () => {
    const user = createUser({ project: { [FILE]: notes("Be good.") } });
    const { page } = await openCompanion(user, (await startEndpoint([])).env, "/trials/notes");
    await seen(page.getByText("It has no cases yet"));
    writeFiles(user.project, { ".metier/skills/notes/evals/evals.json": "{" });
    await seen(page.getByRole("alert").getByText(/^\.metier\/skills\/notes\/evals\/evals\.json/));
    writeFiles(user.project, library("Be good.").project);
    await seen(page.getByText("Verifying runs its 6 cases"));
  });

  test("drafts cases for an installed skill, all of which stays on trial until it is reverted", async () => {
    const user = createUser();
    await user.metier(["skill", "install", scratchFolder({ "notes/SKILL.md": notes("Be good.") }), "--yes"]);
    const { env } = await startEndpoint([JSON.stringify({ evals })]);
    const { page } = await openCompanion(user, env, "/trials/notes");
    const dialog = page.getByRole("dialog");
    await page.getByRole("button", { name: "Draft cases" }).click();
    await dialog.getByRole("button", { name: "Add cases" }).click();
    await seen(page.getByText("Verifying runs its 6 cases"));
    await seen(page.getByText("evals/evals.json (new)"));
    await seen(page.locator("[data-kind=added]", { hasText: "Be good." }));

    await page.getByRole("button", { name: "Revert" }).click();
    await dialog.getByRole("button", { name: "Revert" }).click();
    await seen(page.getByText("No skill waits for you."));
    expect(existsSync(join(user.project, ".agents/skills/notes/SKILL.md"))).toBe(false);
  });
});
