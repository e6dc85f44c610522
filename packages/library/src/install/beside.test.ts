// biome-ignore-all lint/suspicious/noTemplateCurlyInString: skills' placeholders
import { chmodSync, lstatSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { contentDigest, readSkillFiles } from "@metier/skills";
import { git, writeFiles } from "@metier/testkit";
import { describe, expect, test } from "vitest";
import { OVERRIDE } from "../library.fixture.ts";
import { notes, setUp } from "./install.fixture.ts";

const installed = (it) =>
  readSkillFiles({ path: join(it.project, ".agents/skills/notes/SKILL.md"), shape: "folder" }).files.map(
    ({ path }) => path,
  );

describe("links", () => {
  function linking(links, files = {}) {
    const it = setUp({ "skills/notes/SKILL.md": notes(), "docs/a.md": "A.", ...files });
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(it.repo.folder, name));
    it.repo.commit();
    return it;
  }

  test("that stay in the source land as copies, which sync and update follow", async () => {
    const it = linking({ "skills/notes/docs": "../../docs", "skills/notes/read.md": "../../README.md" });
    expect((await it.install()).findings).toEqual([]);
    expect(installed(it)).toEqual(["SKILL.md", "docs/a.md", "read.md"]);
    expect(lstatSync(join(it.project, ".agents/skills/notes/docs")).isDirectory()).toBe(true);
    it.repo.commit({ "docs/a.md": "B." });
    rmSync(join(it.project, ".agents"), { recursive: true });
    await it.sync();
    expect(it.skill("notes/docs/a.md")).toBe("A.");
    await it.update();
    expect(it.skill("notes/docs/a.md")).toBe("B.");
  });

  test("take what they lead to through the gate", async () => {
    const it = linking({ "skills/notes/docs": "../../docs" }, { "docs/a.md": OVERRIDE });
    expect((await it.install()).skipped).toMatchObject([
      { code: "blocked", findings: [{ file: "docs/a.md" }] },
    ]);
  });

  test.each(["acme/skills", "local"])(
    "that are bad are left out of %s, with a warning each",
    async (source) => {
      const it = linking({
        "skills/notes/all": "../..",
        "skills/notes/config": "../../.git/config",
        "skills/notes/gone": "../../gone",
      });
      writeFiles(it.home, { "private.txt": "Private." });
      symlinkSync(join(it.home, "private.txt"), join(it.repo.folder, "skills/notes/private"));
      it.repo.commit();
      const { findings } = await it.install({}, source === "local" ? it.repo.folder : source);
      expect(findings.map(({ severity, file }) => `${severity} ${file}`)).toEqual(
        ["all", "config", "gone", "private"].map((name) => `warn ${name}`),
      );
      expect(readdirSync(join(it.project, ".agents/skills/notes"))).toEqual(["SKILL.md"]);
    },
  );
});

test("a skill that is a submodule is named, with where to get it", async () => {
  const modules =
    '[submodule "pdf"]\n\tpath = skills/pdf\n\turl = https://me:hunter2pass@example.com/pdf.git\n';
  const it = setUp({ "skills/notes/SKILL.md": notes(), ".gitmodules": modules });
  git(it.repo.folder, "update-index", "--add", "--cacheinfo", `160000,${it.repo.first},skills/pdf`);
  git(it.repo.folder, "commit", "--message=submodule");
  git(it.repo.folder, "checkout", "--", ".");
  const advice = /submodule.*from https:\/\/example.com\/pdf.git$/;
  for (const source of ["acme/skills", it.repo.folder])
    expect((await it.installer.fetch(source)).diagnostics).toMatchObject([
      { code: "submodule", path: "skills/pdf", message: expect.stringMatching(advice) },
    ]);
  await expect(it.installer.fetch("acme/skills@pdf")).rejects.toThrow(advice);
  await expect(it.installer.fetch("acme/skills/skills/pdf")).rejects.toThrow(advice);
});

describe("a plugin's files", () => {
  const body = [
    'Run "${CLAUDE_PLUGIN_ROOT}"/bin/run.py, then read ${CLAUDE_PLUGIN_ROOT}/docs.',
    "Use $CLAUDE_PLUGIN_ROOT/skills/notes/own.md and WebSearch.",
    "See ${CLAUDE_PLUGIN_ROOT}/skills/other/SKILL.md and ${CLAUDE_PLUGIN_ROOT}/../README.md.",
  ].join("\n");
  const kit = (more = {}) =>
    setUp({
      "kit/.claude-plugin/plugin.json": "{}",
      "kit/hooks/hooks.json": "{}",
      "kit/skills/notes/SKILL.md": notes(body),
      "kit/skills/notes/own.md": "Own.",
      "kit/skills/other/SKILL.md": notes().replace("notes", "other"),
      "kit/bin/run.py": "import util\nopen('../data/rows.csv')",
      "kit/bin/util.py": "",
      "kit/bin/unrelated.py": "",
      "kit/data/rows.csv": "1",
      "kit/docs/a.md": "A.",
      ...more,
    });

  test("come with the skill that names them, and what cannot is told", async () => {
    const it = kit();
    chmodSync(join(it.repo.folder, "kit/bin/run.py"), 0o755);
    it.repo.commit();
    const preview = JSON.stringify((await it.install({}, "acme/skills@notes")).preview);
    const brought = ["bin/run.py", "bin/util.py", "data/rows.csv", "docs/a.md"].map(
      (path) => `.plugin/${path}`,
    );
    expect(installed(it)).toEqual([...brought, "SKILL.md", "own.md"]);
    expect(statSync(join(it.project, ".agents/skills/notes/.plugin/bin/run.py")).mode & 0o100).toBe(0o100);
    expect(it.skill()).toContain(
      'Run "${CLAUDE_SKILL_DIR}"/.plugin/bin/run.py, then read ${CLAUDE_SKILL_DIR}/.plugin/docs.\nUse ${CLAUDE_SKILL_DIR}/own.md',
    );
    for (const told of [
      "not with it (skills/other/SKILL.md, ../README.md)",
      "not its hooks",
      "searches the web",
    ])
      expect(preview).toContain(told);
    expect((await it.update()).current).toEqual(["notes"]);
  });

  test("pass the gate", async () => {
    const { skipped } = await kit({ "kit/docs/a.md": OVERRIDE }).install({ skills: ["notes"] });
    expect(skipped).toMatchObject([{ code: "blocked", findings: [{ file: ".plugin/docs/a.md" }] }]);
  });

  test("are not forced on a pin that was made without them, until it is updated", async () => {
    const it = kit();
    const files = Object.entries({ "SKILL.md": notes(body), "own.md": "Own." });
    const digest = contentDigest(files.map(([path, text]) => ({ path, bytes: Buffer.from(text) })));
    const entry = {
      source: "https://github.com/acme/skills.git",
      commit: it.repo.first,
      subpath: "kit/skills/notes",
      digest,
    };
    writeFiles(it.project, {
      ".metier/skills.lock.json": JSON.stringify({ version: 1, skills: { notes: entry } }),
    });
    await it.sync();
    expect([it.skill(), await it.drift()]).toEqual([notes(body), ["notes intact"]]);
    await it.update();
    expect(it.has("notes/.plugin/docs/a.md")).toBe(true);
  });
});
