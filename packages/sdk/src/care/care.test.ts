import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { skillText, writeFiles } from "@metier/testkit";
import { describe, expect, test } from "vitest";
import { calling, say, setUp } from "../runtime.fixture.ts";

const settings = { skills: { bundled: false } };
const at = (name) => `.agents/skills/${name}/SKILL.md`;
const skills = (...names) =>
  Object.fromEntries(names.map((name) => [at(name), skillText(name.split("/").at(-1))]));
const many = (count) => skills(...Array.from({ length: count }, (_, index) => `s${index}`));
const prose = (topic, count = 200) =>
  Array.from({ length: count }, (_, index) => `${topic}${index}`).join(" ");

describe("disabling", () => {
  test("keeps a skill and its members from the model until it is enabled, and keeps the settings' comments", async () => {
    const home = { ...skills("a", "a/m", "b"), ".metier/config.yaml": "# mine\nmaxSteps: 5\n" };
    const { runtime, session, model, user } = await setUp({ home, settings });
    const file = join(user.home, ".metier/config.yaml");
    expect(await runtime.care.disable("A")).toEqual({ id: "a", enabled: false, files: [file] });
    expect((await runtime.care.disable("a")).files).toEqual([]);
    await say(session, "hello");
    expect(model.requests.at(-1).system).not.toContain("- a");
    await expect(runtime.care.enable("a/m")).rejects.toThrow("metier skill enable a");
    await runtime.care.enable("a");
    await say(session, "again");
    expect(model.requests.at(-1).system).toContain("- a: ");
    expect(readFileSync(file, "utf8")).toContain("# mine");
  });

  test("goes to the project's settings for a project's skill, and loses none of several at once", async () => {
    const { runtime, user } = await setUp({ project: skills("a", "b", "c"), settings });
    await Promise.all(["a", "b", "c"].map((id) => runtime.care.disable(id)));
    expect((await runtime.skills.list()).skills.map(({ enabled }) => enabled)).toEqual([false, false, false]);
    expect(existsSync(join(user.home, ".metier/config.yaml"))).toBe(false);
  });

  test("names the choices for an unknown id, and can be undone for a skill that is gone", async () => {
    const home = { ...skills("a"), ".metier/config.yaml": "skills:\n  disabled: [gone]\n" };
    const { runtime } = await setUp({ home, settings });
    await expect(runtime.care.disable("b")).rejects.toThrow("The skills are: a.");
    expect((await runtime.care.enable("gone")).files).toHaveLength(1);
  });
});

describe("search", () => {
  test.each([
    [5, false],
    [60, true],
  ])("in %i skills finds a disabled one for a person (index on disk: %s)", async (count, onDisk) => {
    const { runtime, user } = await setUp({ home: many(count), settings });
    await runtime.care.disable("s3");
    expect(await runtime.care.search("s3", { limit: 1 })).toMatchObject([
      { id: "s3", enabled: false, score: 1 },
    ]);
    expect(existsSync(join(user.home, ".metier/cache/search-2.db"))).toBe(onDisk);
  });

  test("that is stopped while it waits does not hold up, or stop, the others", async () => {
    const { runtime } = await setUp({ home: many(60), settings });
    const searches = [undefined, AbortSignal.abort(), undefined].map((signal) =>
      runtime.care.search("s3", { signal }),
    );
    const outcomes = await Promise.allSettled(searches);
    expect(outcomes.map(({ value, reason }) => value?.[0].id ?? reason.name)).toEqual([
      "s3",
      "AbortError",
      "s3",
    ]);
  });

  test("for a message's matches ends with its turn, and the message is kept", async () => {
    const { session, model } = await setUp({ home: many(60), settings: { skills: { catalogBudget: 200 } } });
    const stop = new AbortController();
    const events = session.send("s3", { signal: stop.signal, onProgress: () => stop.abort() });
    expect((await events.next()).value).toMatchObject({ type: "end", reason: "aborted" });
    expect(session.transcript).toMatchObject([{ role: "user", content: "s3" }]);
    expect(model.requests).toEqual([]);
  });
});

describe("stats", () => {
  test("count loads by version and by who chose, and add up to the catalog's size", async () => {
    const script = [calling(["skill", { name: "b" }]), "ok", "ok"];
    const { runtime, session, user } = await setUp({ project: skills("a", "b"), settings, script });
    await say(session, "use b");
    writeFiles(user.project, { [at("b")]: skillText("b", "Edited.") });
    await say(session, "/b");
    const {
      catalog,
      skills: [b, a],
    } = await runtime.care.stats();
    expect(b).toMatchObject({ id: "b", loads: 2, byModel: 1, byUser: 1, catalogCost: "- b: Edited.".length });
    expect(b.versions).toMatchObject([
      { version: 2, byUser: 1 },
      { version: 1, byModel: 1 },
    ]);
    expect(a).toMatchObject({ loads: 0, lastUsedAt: null, versions: [] });
    expect(catalog.size).toBe(a.catalogCost + 1 + b.catalogCost);
  });

  test.each([
    [undefined, 8_000],
    [200_000, 16_000],
  ])("give a window of %s tokens a budget of %i, and create no database", async (contextWindow, budget) => {
    const { runtime, user } = await setUp({ project: skills("a"), contextWindow });
    expect((await runtime.care.stats()).catalog.budget).toBe(budget);
    expect(existsSync(join(user.home, ".metier/metier.db"))).toBe(false);
  });
});

describe("the doctor", () => {
  const project = {
    ...skills("fine", "off", "off/m"),
    [at("broken")]: "",
    ".agents/skills/draft/notes.md": "Not yet a skill.",
    [at("manual")]: skillText("manual", "By hand.", "Body.", "disable-model-invocation: true"),
    [at("linked")]: skillText("linked", "Links.", "See [this](gone.md)."),
    [at("huge")]: skillText("huge", "Long.", prose("h", 6_000)),
    [at("one")]: skillText("one", "First.", prose("w")),
    [at("two")]: skillText("two", "Second.", prose("w").replace("w50 ", "changed ")),
    ".metier/config.yaml": "skills:\n  disabled: [off]\n  pinned: [typo]\n",
  };

  test("finds each kind of problem, and nothing in a sound skill that is used", async () => {
    const { runtime, session } = await setUp({ project, home: skills("one"), settings });
    await say(session, "/fine");
    const { diagnostics } = await runtime.care.doctor();
    expect(diagnostics.map(({ code, id }) => `${code} ${id ?? ""}`.trim())).toEqual([
      "empty",
      "shadowed one",
      "unknown-id",
      "oversized huge",
      "missing-file linked",
      "near-duplicate two",
      "never-used huge",
      "never-used linked",
      "user-only manual",
      "disabled off",
      "disabled off/m",
      "never-used one",
      "never-used two",
    ]);
  });

  test("explains one skill, even one that cannot be read", async () => {
    const { runtime } = await setUp({ project, settings });
    const about = (id) => runtime.care.doctor({ id });
    expect((await about("off/m")).skill.explanation).toMatch(/metier skill enable off$/);
    expect((await about("one")).diagnostics.map(({ code }) => code)).toEqual(["near-duplicate"]);
    expect((await about("broken")).diagnostics).toMatchObject([{ code: "empty" }]);
    expect((await about("draft")).diagnostics[0].message).toContain("Give it a SKILL.md");
    for (const name of ["nothing", "", ".", ".."])
      await expect(about(name)).rejects.toThrow(`There is no skill "${name}"`);
  });

  test("says that pinning lists a skill for which the catalog has no room, and it does", async () => {
    const { runtime } = await setUp({ home: many(20), settings: { skills: { catalogBudget: 200 } } });
    expect((await runtime.care.doctor({ id: "s9" })).skill).toMatchObject({
      reach: "not-listed",
      explanation: expect.stringContaining("skills.pinned"),
    });
    await runtime.config.set("skills.pinned", ["S9"]);
    expect((await runtime.care.doctor({ id: "s9" })).skill.reach).toBe("listed");
  });

  test("does not say to pin a skill that is pinned", async () => {
    const { runtime } = await setUp({
      home: many(2),
      settings: { skills: { topK: 1, pinned: ["s0", "s1"] } },
    });
    expect((await runtime.care.doctor({ id: "s1" })).skill.explanation).toMatch(
      /Move it up in skills.pinned, or raise skills.topK\.$/,
    );
  });
});
