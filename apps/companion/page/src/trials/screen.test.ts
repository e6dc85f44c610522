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
    await seen(evidence.getByRole("heading", { name: "3 of 12 runs are kept" }));
    await gone(evidence.getByRole("alert"));
    await evidence.getByRole("button", { name: "Go on verifying" }).click();
    await seen(page.getByRole("heading", { name: "The evidence does not settle it" }));
    await gone(evidence.getByRole("alert"));
    expect(requests).toHaveLength(13);

    writeFiles(user.project, { [FILE]: notes("Be better.") });
    await seen(page.getByText("is stale: it was for another text"));
    await seen(page.getByText("Does it help?"));
    await gone(page.getByRole("heading", { name: "The evidence does not settle it" }));
  });

  test("improves a skill, and then compares it on two models, records that and exports it", async () => {
    const user = createUser(library("Say BAD."));
    const edits = [{ path: "SKILL.md", old: "Say BAD.", new: "Say GOOD." }];
    const { env } = await startEndpoint((request) => {
      if (request.messages[0].content.startsWith("You edit a skill"))
        return JSON.stringify({ edits, why: "Wrong word." });
      if (request.model !== "deaf") return obedient(request);
      return request.messages.length > 2
        ? "Done."
        : { calls: [["write_file", { path: "out.md", content: "Scribbles" }]] };
    });
    const { page } = await openCompanion(user, env, "/trials/notes");
    const dialog = page.getByRole("dialog");
    const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
    await page.getByRole("link", { name: "Improve" }).click();
    await press("Improve");
    await seen(page.getByRole("heading", { name: "The edits held up" }));
    const scoreAt = (name) => page.getByRole("progressbar", { name }).getAttribute("value");
    expect([await scoreAt("At the start"), await scoreAt("Round 1")]).toEqual(["0", "1"]);
    const heldOut = page.getByRole("region", { name: "Held-out cases" });
    expect(await heldOut.getByRole("img", { name: "The candidate passed 1 of 1" }).count()).toBe(4);
    await seen(page.locator("[data-kind=added]", { hasText: "Say GOOD." }));
    expect(await seriousFindings(page)).toEqual([]);
    await press("Land as a trial");
    await press("Land", dialog);
    await seen(page.getByRole("heading", { name: "The edits are on trial" }));
    expect(readFileSync(join(user.project, FILE), "utf8")).toBe(notes("Say GOOD."));

    await page.getByRole("link", { name: "Evidence" }).click();
    await press("Agents and models");
    await press("Add another", dialog);
    await dialog.getByRole("textbox", { name: "Model", exact: true }).last().fill("deaf");
    await press("Verify", dialog);
    await page.getByRole("radio", { name: /deaf/ }).check();
    await page.getByText("Task 3").click();
    await seen(
      page
        .getByRole("article", { name: "Candidate" })
        .getByLabel("Files that changed")
        .getByText("Scribbles"),
    );
    await page.getByRole("radio", { name: /Promote/ }).check();
    await press("Record");
    await seen(page.getByText(/Recorded in \.metier\/evidence\/notes/));
    expect(await seriousFindings(page)).toEqual([]);
    const download = page.waitForEvent("download");
    await press("Export as Markdown");
    expect(readFileSync(await (await download).path(), "utf8")).toMatch(/deaf/);
  });

  test("opens Improve on the aim that the audit advises", async () => {
    const user = createUser(library("Say GOOD."));
    const { env } = await startEndpoint(() => "No idea.");
    await user.metier(["skill", "audit", "--measure"], { env });
    const { page } = await openCompanion(user, env, "/skills");
    await page.getByRole("link", { name: "Improve" }).first().click();
    expect(await page.getByRole("radio", { name: "Better triggers" }).isChecked()).toBe(true);
  });

  test("leads from Improve to the cases that the audit drafted, and says whose they are", async () => {
    const user = createUser({ home: library("").home, project: { [FILE]: notes("Say GOOD.") } });
    const { env, requests } = await startEndpoint((request, index) =>
      index === 0 ? JSON.stringify({ evals }) : obedient(request),
    );
    await user.metier(["skill", "audit", "--measure"], { env });
    const spent = requests.length;
    const { page } = await openCompanion(user, env, "/trials/notes");
    await page.getByRole("link", { name: "Improve" }).click();
    await page.getByRole("button", { name: "Improve", exact: true }).click();
    await seen(page.getByText("The audit has drafted 6. To review and save them, choose Draft cases"));
    await page.getByRole("link", { name: "Draft cases" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Draft" }).click();
    await seen(page.getByText("6 cases to review. The audit drafted them."));
    expect(requests).toHaveLength(spent);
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

  test("offers to record no verdict of a user's skill, and its history once it is reverted elsewhere", async () => {
    const user = createUser({ home: library("").home });
    const source = scratchFolder({
      "notes/SKILL.md": notes("Say GOOD."),
      "notes/evals/evals.json": JSON.stringify({ evals }),
    });
    await user.metier(["skill", "install", source, "--global", "--yes"]);
    const { page } = await openCompanion(user, (await startEndpoint(() => "GOOD")).env, "/trials/notes");
    const shown = page.waitForResponse(/api\/skills\/show/);
    await page.getByRole("button", { name: "Verify", exact: true }).click();
    await (await shown).finished();
    expect(await seriousFindings(page)).toEqual([]);
    expect(await page.getByRole("button", { name: /^(Record|Verify again)$/ }).allTextContents()).toEqual([
      "Verify again",
    ]);

    await user.metier(["skill", "revert", "notes", "--yes"]);
    await seen(page.getByText("notes is no longer on disk. You can bring back any version below."));
  });

  test("drafts cases for an installed skill, all of which stays on trial until it is reverted", async () => {
    const user = createUser();
    await user.metier(["skill", "install", scratchFolder({ "notes/SKILL.md": notes("Be good.") }), "--yes"]);
    const { env } = await startEndpoint([JSON.stringify({ evals })]);
    const { page } = await openCompanion(user, env, "/trials/notes");
    const dialog = page.getByRole("dialog");
    await page.getByRole("link", { name: "Draft cases" }).click();
    await dialog.getByRole("button", { name: "Draft" }).click();
    const first = page.getByRole("group", { name: "New case" });
    await first.getByRole("textbox", { name: "Task" }).fill("My own task");
    await first.getByRole("button", { name: "Add a criterion" }).click();
    expect(await page.getByRole("button", { name: "Save" }).isDisabled()).toBe(true);
    await first.getByRole("textbox", { name: "Criterion" }).last().fill("Is polite");
    await first.getByRole("checkbox", { name: "I stand behind this case" }).check();
    expect(await seriousFindings(page)).toEqual([]);
    await page.reload();
    await page.getByRole("button", { name: "Save" }).click();
    await dialog.getByRole("button", { name: "Save" }).click();
    await gone(page.getByText("Not saved yet."));
    const saved = JSON.parse(
      readFileSync(join(user.project, ".agents/skills/notes/evals/evals.json"), "utf8"),
    );
    expect(saved.evals.slice(0, 2)).toEqual([
      { ...evals[0], prompt: "My own task", assertions: ["Is polite"] },
      { ...evals[1], author: "model" },
    ]);
    await page.getByRole("link", { name: "Evidence" }).click();
    await seen(page.getByText("Verifying runs its 6 cases"));
    await seen(page.getByText("evals/evals.json (new)"));
    await seen(page.locator("[data-kind=added]", { hasText: "Be good." }));

    await page.getByRole("button", { name: "Revert" }).click();
    await dialog.getByRole("button", { name: "Revert" }).click();
    await seen(page.getByText("No skill waits for you."));
    expect(existsSync(join(user.project, ".agents/skills/notes/SKILL.md"))).toBe(false);
  });
});
