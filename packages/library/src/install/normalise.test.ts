import { join } from "node:path";
import { parseSkillFile, validateSkill } from "@metier/skills";
import { skillText, writeFiles } from "@metier/testkit";
import { describe, expect, test } from "vitest";
import { notes, setUp } from "./install.fixture.ts";

describe("normalising", () => {
  test.each([
    [
      "a loose name and list",
      "---\nname: My Notes\ndescription: For notes.\nallowed-tools: [Read, 'Bash(git add:*)']\nversion: 1.10\n---\nOne.",
      { "allowed-tools": "Read Bash(git add:*)", version: "1.10" },
    ],
    [
      "a mark, CRLF and a colon",
      "\ufeff---\r\nname: my-notes\r\ndescription: Use when: notes\r\nx: [a]\r\n---\r\nOne.\r\n",
      { description: "Use when: notes", x: ["a"] },
    ],
    ["a title alone", "---\ntitle: For notes.\n---\nOne.", { title: "For notes." }],
  ])("%s", async (_, text, expected) => {
    const it = setUp({ "my-notes/skill.md": text });
    await it.install();
    const { frontmatter, body } = parseSkillFile(Buffer.from(it.skill("my-notes/SKILL.md")), "");
    expect([frontmatter, body]).toEqual([
      { name: "my-notes", description: "For notes.", ...expected },
      "One.",
    ]);
    const faults = validateSkill(join(it.project, ".agents/skills/my-notes"));
    expect(faults.filter(({ code }) => code !== "unknown-key")).toEqual([]);
  });

  test("cards, domains and nested skills become standard folders that keep their ids", async () => {
    const it = setUp({
      "card.md": "---\ndescription: A card.\n---\nOne.",
      "shop/_index.md": "The shop.",
      "shop/orders.md": "Orders.",
      "shop/orders/form.txt": "A form.",
      "kit/SKILL.md": skillText("kit"),
      "kit/skills/the-saw/SKILL.md": skillText("saw"),
    });
    await it.install({ all: true });
    const ids = ["card", "kit", "kit/saw", "shop", "shop/orders"];
    expect(
      (await it.context.read()).registry
        .all()
        .map(({ id }) => id)
        .sort(),
    ).toEqual(ids);
    expect(await it.drift()).toEqual(ids.map((id) => `${id} intact`));
    expect([it.has("kit/skills/the-saw/SKILL.md"), it.has("shop/orders/form.txt")]).toEqual([true, true]);
    await it.install({ skills: ["kit/saw"] });
    expect(it.has("saw/SKILL.md")).toBe(true);
  });

  test("a nameless skill at the top of a repository goes by the repository's name", async () => {
    const it = setUp({ "SKILL.md": "Does things." });
    await it.install();
    expect(Object.keys(it.lock())).toEqual(["skills"]);
  });

  test("a SKILL.md brings its own folder, but not one that it was only saved in", async () => {
    const it = setUp();
    writeFiles(it.home, {
      "Downloads/SKILL.md": notes(),
      "Downloads/tax.pdf": "",
      "pdf/SKILL.md": skillText("pdf"),
      "pdf/a.txt": "",
    });
    await it.install({}, "~/Downloads/SKILL.md");
    await it.install({}, "../pdf/SKILL.md");
    expect([it.has("notes/tax.pdf"), it.has("pdf/a.txt")]).toEqual([false, true]);
    expect((await it.update()).current).toEqual(["notes", "pdf"]);
  });
});
