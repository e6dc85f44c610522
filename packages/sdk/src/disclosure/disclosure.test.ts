import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { messageText } from "@metier/core";
import { createUser, skillText, writeFiles } from "@metier/testkit";
import { describe, expect, test } from "vitest";
import { calling, say, setUp } from "../runtime.fixture.ts";

const at = (name) => `.agents/skills/${name}/SKILL.md`;
const pdf = { [at("pdf")]: skillText("pdf", "Fill in PDF forms.", "Flatten the form last.") };
const load = (name, page) => calling(["skill", { name, page }]);
const toolNames = (request) => request.tools.map(({ name }) => name);
const many = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, i) => [
      at(`chore-${i}`),
      skillText(`chore-${i}`, `Routine ${i}. ${"Sweep the floor. ".repeat(12)}`),
    ]),
  );

test("a plugin's skill loads by its full name, with its folders and with this agent's tools", async () => {
  const body = "Use the Read tool on $CLAUDE_PROJECT_DIR/$1, then run $CLAUDE_PLUGIN_ROOT/go.sh with `Bash`.";
  const { session, model, user } = await setUp({
    project: { "kit/skills/plan/SKILL.md": skillText("plan", "Plans.", body), "kit/go.sh": "" },
    settings: { skills: { dirs: ["kit/skills"] } },
    tools: ["skill", "read_file"],
  });
  await say(session, "/kit:plan a.md");
  const text = messageText(model.requests[0].messages[0]);
  expect(text).toContain(`on ${user.project}/a.md, then run ${user.project}/kit/go.sh`);
  expect(text).toMatch(/- Read: use read_file\n- Bash: there is no such tool/);
});

describe("the catalog", () => {
  test("has descriptions and no bodies", async () => {
    const { session, model } = await setUp({ project: { ...pdf, ...many(80) } });
    await say(session, "hello");
    const [{ system }] = model.requests;
    expect(system).toContain("- chore-0: Routine 0.");
    expect(system).not.toContain("Body of");
  });

  test("keeps the skills that have been used when it is cut, and holds still within a session", async () => {
    const { session, model, user } = await setUp({ project: many(80), script: [load("chore-9"), "Done."] });
    await say(session, "hello");
    const [first, second] = model.requests.map(({ system }) => system);
    expect([first.includes("- chore-9:"), second]).toEqual([false, first]);
    const later = await setUp({ user });
    await say(later.session, "hello");
    expect(later.model.requests[0].system).toContain("- chore-9:");
  });

  test("is absent, with its tool, when there are no skills", async () => {
    const { session, model } = await setUp({ settings: { skills: { bundled: false } } });
    await say(session, "hello");
    expect(model.requests[0].system).not.toMatch(/skill/i);
    expect(toolNames(model.requests[0])).not.toContain("skill");
  });

  test("can go into the tool's description, or name files for a host that only reads", async () => {
    const inTool = await setUp({ project: pdf, settings: { skills: { placement: "tool" } } });
    await say(inTool.session, "hello");
    expect(inTool.model.requests[0].system).not.toContain("PDF forms");
    expect(inTool.model.requests[0].tools[0].description).toContain("- pdf: Fill in PDF forms.");

    const { session, model, user } = await setUp({
      project: pdf,
      tools: ["read_file"],
      settings: { skills: { locations: true } },
    });
    await say(session, "hello");
    expect(model.requests[0].system).toContain(join(user.project, at("pdf")));
    expect(toolNames(model.requests[0])).toEqual(["read_file"]);
  });

  test("when partial, stays the same while matches travel with each message", async () => {
    const home = {
      [at("zebra")]: skillText("zebra", "Count the stripes of zebras."),
      [at("yak")]: skillText("yak", "Shave a yak."),
    };
    const script = ["ok", calling(["search_skills", { query: "stripes" }]), "ok"];
    const { session, model, warnings } = await setUp({ project: many(80), home, script });
    await say(session, "how many stripes?");
    const { results } = await say(session, "shaving time for the yak");
    const [first, second] = model.requests;
    expect(first.system).not.toContain("zebra");
    expect([second.system, second.tools]).toEqual([first.system, first.tools]);
    expect(messageText(first.messages[0])).toContain("- zebra: Count the stripes");
    expect(messageText(second.messages.at(-1))).toContain("- yak: Shave");
    expect(results[0]).toContain("- zebra:");
    expect(warnings.filter((warning) => warning.includes("partial"))).toHaveLength(1);
  });

  test("takes up a new skill at the next request of the same turn", async () => {
    const user = createUser();
    const script = (_, index) => {
      writeFiles(user.project, pdf);
      return index === 0 ? calling(["glob", { pattern: "*" }]) : "ok";
    };
    const { session, model } = await setUp({ user, script });
    await say(session, "hello");
    expect(model.requests.map(({ system }) => system.includes("PDF forms"))).toEqual([false, true]);
  });
});

describe("the skill tool", () => {
  test("sends a skill once, and again only after an edit", async () => {
    const twice = calling(["skill", { name: "pdf" }], ["skill", { name: "PDF" }]);
    const { session, user } = await setUp({
      project: pdf,
      script: [twice, load("pdf"), "ok", load("pdf"), "ok"],
    });
    const { results, loads } = await say(session, "fill it in");
    expect(results.map((result) => result.includes("Flatten the form"))).toEqual([true, false, false]);
    expect(results[2]).toContain("already in this conversation");
    expect(loads).toMatchObject([{ id: "pdf", by: "model" }]);
    writeFiles(user.project, { [at("pdf")]: skillText("pdf", "Fill in PDF forms.", "Sign it first.") });
    expect((await say(session, "again")).results[0]).toContain("Sign it first.");
  });

  test("answers an unknown name with every name, or the nearest of many", async () => {
    const small = await setUp({ project: pdf, script: [load("word"), "ok"] });
    expect((await say(small.session, "go")).results[0]).toContain("The skills are: pdf, skill-authoring");
    const large = await setUp({ project: { ...many(60), ...pdf }, script: [load("pfd"), "ok"] });
    expect((await say(large.session, "go")).results[0]).toMatch(
      /nearest names are: pdf\. Call `skill` again/,
    );
  });

  test("pages a long skill, and loses none of it", async () => {
    const body = ["One", "Two", "Three"]
      .map((title) => `## ${title}\n${"text ".repeat(3_000)}end-${title}`)
      .join("\n");
    const script = [load("long"), load("long", 2), load("long", 3), load("long", 4), "ok"];
    const { session } = await setUp({ project: { [at("long")]: skillText("long", "Long.", body) }, script });
    const { results } = await say(session, "go");
    expect(results.map((result) => result.match(/end-\w+/g))).toEqual([
      ["end-One"],
      ["end-Two"],
      ["end-Three"],
      null,
    ]);
  });

  test("leaves to the user what disables model invocation", async () => {
    const project = {
      [at("deploy")]: skillText("deploy", "Ship it.", "Push the button.", "disable-model-invocation: true"),
    };
    const { session, model } = await setUp({ project, script: [load("deploy"), "ok", "ok"] });
    expect((await say(session, "go")).results[0]).toContain("Only the user");
    expect(model.requests[0].system).not.toContain("Ship it");
    await say(session, "/deploy");
    expect(messageText(model.requests[2].messages.at(-1))).toContain("Push the button.");
  });

  test("is offered for the further pages of a skill that only the user could load", async () => {
    const body = `${"## Part\ntext\n".repeat(2_500)}The last line.`;
    const project = {
      [at("deploy")]: skillText("deploy", "Ship it.", body, "disable-model-invocation: true"),
    };
    const { session } = await setUp({
      project,
      script: [load("deploy", 2), "ok"],
      settings: { skills: { bundled: false } },
    });
    expect((await say(session, "/deploy")).results[0]).toContain("The last line.");
  });

  test("counts reading a skill's file as loading it", async () => {
    const { session } = await setUp({
      project: pdf,
      script: [calling(["read_file", { path: at("pdf") }]), load("pdf"), "ok"],
    });
    const { results, loads } = await say(session, "go");
    expect(loads).toMatchObject([{ id: "pdf", by: "model" }]);
    expect(results[1]).toContain("already in this conversation");
  });
});

describe("a slash command", () => {
  test.each(["/skill greet Ada", "/greet Ada", "/GREET\nAda"])(
    "%j loads the skill into the first request",
    async (message) => {
      const project = {
        [at("greet")]: skillText("greet", "Greets.", "Greet $ARGUMENTS.", "allowed-tools: Bash"),
      };
      const { session, model } = await setUp({
        project,
        script: [calling(["bash", { command: "true" }]), "ok"],
      });
      const { events, results } = await say(session, message);
      expect(events[0]).toMatchObject({ type: "skill", id: "greet", by: "user", allowedTools: ["Bash"] });
      expect(messageText(model.requests[0].messages[0])).toContain("Greet Ada.");
      expect(results[0]).toMatch(/^Denied/);
    },
  );

  test("keeps its arguments for later pages, and is not sent again without them", async () => {
    const body = `Start on $ARGUMENTS.\n${"## Part\ntext\n".repeat(2_500)}Finish on $ARGUMENTS.`;
    const project = { [at("deploy")]: skillText("deploy", "Ship it.", body) };
    const { session } = await setUp({ project, script: [load("deploy", 2), load("deploy"), "ok"] });
    const { results } = await say(session, "/deploy staging");
    expect(results).toEqual([
      expect.stringContaining("Finish on staging."),
      expect.stringContaining("already in"),
    ]);
  });

  test.each([
    ["/skill nope", 'There is no skill "nope"'],
    ["/skill", "Name a skill"],
    ["/pdfs fill it", 'There is no skill "pdfs"'],
    ["/fix-issue 12", 'There is no skill "fix-issue"'],
    ["/lore", "only the model"],
  ])("%s is refused before any request", async (message, reason) => {
    const project = { ...pdf, [at("lore")]: skillText("lore", "Lore.", "Old.", "user-invocable: false") };
    const { session, model } = await setUp({ project });
    expect((await say(session, message)).end.error.message).toContain(reason);
    expect(model.requests).toEqual([]);
  });

  test.each(["/tmp is full", "/api/users returns 500", "/health is slow", "/skill-auth is down"])(
    "%s is plain text",
    async (message) => {
      const { session, model } = await setUp({ project: pdf });
      await say(session, message);
      expect(messageText(model.requests[0].messages[0]).split("</environment>\n\n")[1]).toBe(message);
    },
  );
});

describe("a skill's files", () => {
  const read = (...paths) => [calling(...paths.map((path) => ["read_file", { path }])), "ok"];

  test("are readable in a user's linked skill, and nothing beside them is", async () => {
    const user = createUser({
      home: {
        "work/pdf/SKILL.md": skillText("pdf"),
        "work/pdf/notes.md": "the notes",
        "work/diary.txt": "private",
        ".agents/skills/.keep": "",
      },
    });
    const skill = join(user.home, ".agents/skills/pdf");
    symlinkSync(join(user.home, "work/pdf"), skill);
    symlinkSync(join(user.home, "work/diary.txt"), join(skill, "leak.txt"));
    const { session } = await setUp({
      user,
      script: read(join(skill, "notes.md"), join(skill, "leak.txt"), `${skill}/../diary.txt`),
    });
    const { results } = await say(session, "go");
    expect(results[0]).toContain("the notes");
    expect(results.join()).not.toContain("private");
  });

  test("are no load when the model may not choose the skill", async () => {
    const { session } = await setUp({
      project: pdf,
      script: read(at("pdf")),
      settings: { skills: { disabled: ["pdf"] } },
    });
    expect((await say(session, "go")).loads).toEqual([]);
  });

  test("are guarded alone when the whole project is a skills folder", async () => {
    const writes = ["notes.txt", "pdf/SKILL.md"].map((path) => ["write_file", { path, content: "x" }]);
    const project = { "pdf/SKILL.md": skillText("pdf") };
    const { session } = await setUp({
      project,
      skillsDirs: ["."],
      approve: () => true,
      script: [calling(...writes), "ok"],
    });
    expect((await say(session, "go")).results.map((result) => result.includes("write_skill only"))).toEqual([
      false,
      true,
    ]);
  });

  test("stay closed when a project that is not trusted links its skills folder away", async () => {
    const user = createUser({ home: { "papers/tax.txt": "private" }, project: { ".agents/.keep": "" } });
    symlinkSync(join(user.home, "papers"), join(user.project, ".agents/skills"));
    const { session } = await setUp({ user, script: read(".agents/skills/tax.txt") });
    const { events } = await say(session, "go");
    expect(events.find(({ type }) => type === "tool-end").result).toEqual({
      content: expect.not.stringContaining("private"),
      isError: true,
    });
  });
});
