import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createUser, skillText, startEndpoint, writeFiles } from "@metier/testkit";
import { describe, expect, it } from "vitest";
import { SOON } from "../../../src/companion.fixture.ts";
import { gone, hasBrowser, openCompanion, seen, seriousFindings } from "../browser.fixture.ts";

const FACT = "Run pnpm codegen before tsc.";
const LEDGER = ".metier/memory/ledger.jsonl";
const SKILL = ".metier/skills/learned-build/SKILL.md";

const row = (day: number, fields: object) =>
  `${JSON.stringify({ v: 1, id: "build-1", session: `s${day}`, at: `2025-01-0${day}T09:00:00Z`, ...fields })}\n`;
const created = row(1, { op: "create", topic: "build", statement: FACT, quote: "<b>No schema.gen</b>" });

describe.runIf(hasBrowser)("the Memory screen", () => {
  it("follows a fact from its evidence to a skill, and back out", async () => {
    const user = createUser({ project: { [LEDGER]: created } });
    const { page } = await openCompanion(user, {}, "/memory");
    const fact = page.getByRole("article", { name: FACT });
    await seen(fact.getByText("1 of 3 sessions"));
    writeFiles(user.project, { [LEDGER]: created + row(2, { op: "corroborate" }) });
    await seen(fact.getByText("2 of 3 sessions"));
    await fact.getByText("Evidence").click();
    await seen(fact.getByText("<b>No schema.gen</b>"));
    expect(await seriousFindings(page)).toEqual([]);

    await fact.getByRole("button", { name: "Confirm" }).click();
    await seen(fact.getByRole("link", { name: "learned-build" }));
    expect(readFileSync(join(user.project, SKILL), "utf8")).toContain(FACT);

    await fact.getByRole("button", { name: "Invalidate" }).click();
    await page.getByLabel("Reason").fill("The build does it now.");
    expect(await seriousFindings(page)).toEqual([]);
    await page.keyboard.press("Enter");
    await gone(fact);
    await page.getByRole("radio", { name: "Withdrawn 1" }).check();
    await seen(fact.getByText("The build does it now."));
    await expect.poll(() => existsSync(join(user.project, SKILL)), { timeout: 30_000 }).toBe(false);
  });

  it("links a learned fact's skill only once that skill exists", async () => {
    const user = createUser({ project: { [LEDGER]: created + row(2, { op: "corroborate", by: "user" }) } });
    const { page } = await openCompanion(user, {}, "/memory");
    const fact = page.getByRole("article", { name: FACT });
    await seen(fact.getByText("in learned-build"));
    expect(await fact.getByRole("link").count()).toBe(0);
    writeFiles(user.project, { [SKILL]: skillText("learned-build") });
    await seen(fact.getByRole("link", { name: "learned-build" }));
  });

  it("says when an edited skill does not follow the ledger, and rebuilds it", async () => {
    const user = createUser();
    const { page, api } = await openCompanion(user, {}, "/memory");
    const { fact: added } = await api("/memory", { statement: FACT, topic: "build" });
    appendFileSync(join(user.project, SKILL), "My own line.\n");
    await api("/memory", { statement: "Use Node 20.", topic: "build" });
    await api("/memory/invalidate", { id: added.id, statement: FACT });
    const [withdrawn, learned] = [FACT, "Use Node 20."].map((name) => page.getByRole("article", { name }));
    await seen(learned.getByText("not in learned-build"));
    await page.getByRole("radio", { name: "Withdrawn 1" }).check();
    await seen(withdrawn.getByText("still in learned-build"));
    await withdrawn.getByRole("button", { name: "Rebuild" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Rebuild" }).click();
    await gone(withdrawn.getByText("still in"));
    expect(readFileSync(join(user.project, SKILL), "utf8")).toMatch(
      /facts\. If one proves wrong, say so\.\n\n- Use Node 20\.\n$/,
    );
  });

  it("counts every chat that a refused key left unread, and still says so after a reload", async () => {
    let isRefused = false;
    const { env } = await startEndpoint(() => (isRefused ? { status: 401, message: "Wrong key" } : "Hello."));
    const user = createUser();
    for (const text of ["One", "Two", "Three"]) await user.metier(["run", text], { env });
    isRefused = true;
    const { page } = await openCompanion(user, env, "/memory");
    await page.getByRole("button", { name: "Learn from chats" }).click();
    await seen(page.getByText("3 of 3 chats could not be read."));
    await page.reload();
    await seen(page.getByText(/3 of 3 chats could not be read\..* in Settings\.$/));
  });

  it("goes on reading chats through a reload", async () => {
    let answer = (_) => {};
    const { env, requests } = await startEndpoint([
      "Hello.",
      (response) => (answer = (status) => response.writeHead(status).end()),
    ]);
    const user = createUser();
    await user.metier(["run", "One"], { env });
    const { page } = await openCompanion(user, env, "/memory");
    await page.getByRole("button", { name: "Learn from chats" }).click();
    await expect.poll(() => requests.length, SOON).toBe(2);
    await page.reload();
    await seen(page.getByRole("button", { name: "Reading chats…" }));
    answer(401);
    await seen(page.getByText(/1 of 1 chat could not be read\..*401/));
  });

  it("names the button that rebuilds an edited skill, not the command", async () => {
    const user = createUser({ project: { [LEDGER]: created } });
    const { page, api } = await openCompanion(user, {}, "/memory");
    await api("/memory", { statement: "Use Node 20.", topic: "build" });
    appendFileSync(join(user.project, SKILL), "My own line.\n");
    await page.getByRole("article", { name: FACT }).getByRole("button", { name: "Confirm" }).click();
    await seen(page.getByRole("alert").getByText("choose Rebuild beside one of its facts."));
  });

  it("keeps a refused fact in its field, and says when a learned skill could not follow", async () => {
    const user = createUser({
      project: { [SKILL]: "---\nname: learned-build\ndescription: Mine.\n---\nMine." },
    });
    const { page } = await openCompanion(user, {}, "/memory");
    await seen(page.getByRole("heading", { name: "Nothing learned here yet" }));
    await page.getByRole("button", { name: "Add a fact" }).click();
    await page.keyboard.type("Log in with DB_PASSWORD=hunter2");
    await page.keyboard.press("Enter");
    await seen(page.getByRole("alert").getByText("Nothing was recorded."));
    const field = page.getByRole("textbox", { name: "Fact" });
    expect(await field.inputValue()).toBe("Log in with DB_PASSWORD=hunter2");

    await field.fill(FACT);
    await page.getByLabel("Topic").fill("build");
    await page.keyboard.press("Enter");
    await seen(page.getByRole("article", { name: FACT }));
    await seen(page.getByRole("alert").getByText("learned-build"));
  });
});
