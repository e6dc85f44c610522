import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { skillText, treeAt } from "@metier/testkit";
import { expect, test } from "vitest";
import { setUp } from "../library.fixture.ts";

function link(target: string, path: string) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

test.each([
  ["folder", "dotfiles/notes", "notes"],
  ["card", "dotfiles/notes/SKILL.md", "notes.md"],
])(
  "a write goes through a linked %s, removal only unlinks, and revert links again",
  async (_, target, name) => {
    const { home, planWrite, write, promote, remove, revert } = setUp({
      home: { "dotfiles/notes/SKILL.md": skillText("notes") },
    });
    const root = join(home, ".claude/skills");
    link(join(home, target), join(root, name));
    const links = treeAt(root);
    expect(JSON.stringify(await planWrite({ scope: "user" }))).toContain(
      "through a link: ~/dotfiles/notes/SKILL.md",
    );
    await write("Revised.", { scope: "user" });
    await promote();
    const dotfiles = treeAt(join(home, "dotfiles"));
    expect(dotfiles["notes/SKILL.md"]).toContain("Revised.");
    await remove();
    expect([treeAt(root), treeAt(join(home, "dotfiles"))]).toEqual([{}, dotfiles]);
    await revert();
    expect(treeAt(root)).toEqual(links);
  },
);

test("a SKILL.md that is itself a link is written through, and only unlinked", async () => {
  const { home, write, remove } = setUp({ home: { "dotfiles/notes.md": skillText("notes") } });
  link(join(home, "dotfiles/notes.md"), join(home, ".claude/skills/notes/SKILL.md"));
  await write("Revised.", { scope: "user" });
  await remove();
  expect(treeAt(join(home, "dotfiles"))["notes.md"]).toContain("Revised.");
  expect(treeAt(join(home, ".claude/skills"))).toEqual({});
});

test("no file is written through a link that leaves the skill", async () => {
  const { home, write } = setUp({
    home: { "private/file": "mine", ".metier/skills/notes/SKILL.md": skillText("notes") },
  });
  link(join(home, "private"), join(home, ".metier/skills/notes/folder"));
  link(join(home, "private/file"), join(home, ".metier/skills/notes/file"));
  for (const path of ["file", "folder/file", "folder/new"])
    await expect(write("Revised.", { scope: "user", files: { [path]: "theirs" } })).rejects.toThrow(
      /in the way|own files/,
    );
  expect(treeAt(join(home, "private"))).toEqual({ file: "mine" });
});

test("a link within a skill stays until one of its two names changes", async () => {
  const { project, write, changes } = setUp();
  const folder = join(project, ".metier/skills/notes");
  await write("One.", { files: { "references/a.md": "a" } });
  link("references", join(folder, "docs"));
  await write("Two.");
  expect(treeAt(folder).docs).toBe("-> references");
  await write("Two.", { files: { "docs/a.md": "changed" } });
  expect(treeAt(folder)).toMatchObject({ "docs/a.md": "changed", "references/a.md": "a" });
  expect((await changes.history("notes")).unrecorded).toBe(false);
});
