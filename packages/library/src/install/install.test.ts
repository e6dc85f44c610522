import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { git, skillText, writeFiles } from "@metier/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { OVERRIDE } from "../library.fixture.ts";
import { notes, setUp } from "./install.fixture.ts";
import { createInstaller } from "./installer.ts";

describe("installing", () => {
  test("copies the whole folder with its run bits, pins it, and leaves no quarantine", async () => {
    const it = setUp({
      "a/notes/SKILL.md": notes(),
      "a/notes/run.sh": "echo hi\n",
      "a/notes/x.bin": "\0\r\n",
    });
    chmodSync(join(it.repo.folder, "a/notes/run.sh"), 0o755);
    const commit = it.repo.commit();
    const fetched = await it.installer.fetch("acme/skills");
    expect(it.quarantines()).toEqual([]);
    const plan = await fetched.plan();
    expect(JSON.stringify(plan.preview)).toMatch(new RegExp(`${commit}.*run.sh \\(8 bytes, executable`));
    expect(it.has("notes")).toBe(false);

    await plan.apply();
    expect([it.skill(), it.skill("notes/x.bin")]).toEqual([notes(), "\0\r\n"]);
    expect(statSync(join(it.project, ".agents/skills/notes/run.sh")).mode & 0o100).toBe(0o100);
    expect(it.lock().notes).toEqual({
      source: "https://github.com/acme/skills.git",
      subpath: "a/notes",
      commit,
      digest: plan.digest,
    });
    expect(await it.timeline()).toEqual(["install install trial"]);
    expect(await it.install()).toMatchObject({ unchanged: true, current: ["notes"] });
  });

  test("lands what was shown, though a local source has changed since", async () => {
    const it = setUp({}, { project: { "vendor/notes/SKILL.md": notes() } });
    const plan = await it.plan({}, "vendor");
    writeFiles(it.project, { "vendor/notes/SKILL.md": notes("Two.") });
    await plan.apply();
    expect(it.skill()).toBe(notes());
    expect(it.lock().notes.source).toBe("./vendor");
  });

  test("reads a local repository's working tree, and pins its commit only if that holds the same", async () => {
    const it = setUp();
    await it.install({}, it.repo.folder);
    expect(it.lock().notes.commit).toBe(it.repo.first);
    writeFiles(it.repo.folder, { "skills/notes/SKILL.md": notes("Uncommitted.") });
    it.edit({ "notes/SKILL.md": notes("Mine.") });
    await it.sync();
    expect(it.skill()).toBe(notes());
    await it.update();
    expect([it.skill(), it.lock().notes.commit]).toEqual([notes("Uncommitted."), undefined]);
  });

  test("finds skills in plugin layouts, and picks by name or place", async () => {
    const it = setUp({
      ".claude-plugin/marketplace.json": "{}",
      "plugins/a/skills/notes/SKILL.md": notes(),
      "plugins/b/skills/pdf-folder/SKILL.md": skillText("PDF Tools"),
      "docs/fr/plugins/a/skills/notes/SKILL.md": notes("Un."),
    });
    const fetched = await it.installer.fetch("acme/skills");
    expect(fetched.skills.map(({ id, others }) => [id, others.length])).toEqual([
      ["notes", 1],
      ["pdf-tools", 0],
    ]);
    await expect(fetched.plan()).rejects.toThrow("notes, pdf-tools");
    await expect(fetched.plan({ skills: ["nope"] })).rejects.toThrow("It has: notes, pdf-tools");
    await it.install({ skills: ["pdf-folder", "docs/fr/plugins/a/skills/notes/"] });
    expect([it.skill(), it.has("pdf-tools")]).toEqual([notes("Un."), true]);
  });

  test("takes a branch, a tag, a short commit, and a page on a branch with a slash", async () => {
    const it = setUp();
    git(it.repo.folder, "tag", "-am", "first", "v1");
    const second = it.repo.commit({ "skills/notes/SKILL.md": notes("Two.") });
    git(it.repo.folder, "branch", "feature/x");
    it.repo.commit();
    const found = async (source) => {
      const { ref, commit } = await it.installer.fetch(source);
      return [ref, commit];
    };
    expect(await found("git@github.com:acme/skills.git#v1")).toEqual(["v1", it.repo.first]);
    expect(await found(`${it.repo.folder}#${second.slice(0, 7)}`)).toEqual([second.slice(0, 7), second]);
    expect(await found("https://github.com/acme/skills/blob/feature/x/skills/notes/SKILL.md")).toEqual([
      "feature/x",
      second,
    ]);
    await expect(found("acme/skills#v9")).rejects.toThrow('no branch, tag or commit "v9"');
    await expect(found("acme/skills/nowhere")).rejects.toThrow("no skill in nowhere");
    expect(it.quarantines()).toEqual([]);
  });

  test("gives git the credentials in a URL, and nobody else", async () => {
    const it = setUp();
    const source = "https://me:hunter2pass@github.com/acme/skills";
    const shown = [
      await it.installer.fetch(source),
      await it.install({}, source),
      await it.changes.history("notes"),
    ];
    const failure = await it.installer.fetch(`${source}-missing`).catch((error) => error);
    expect(failure.code).toBe("fetch-failed");
    expect(JSON.stringify([shown, it.lock(), failure.message])).not.toContain("hunter2");
  });

  test("reads git settings from the user's environment, but not the repository that a hook names", async () => {
    const it = setUp();
    const env = {
      ...it.env,
      GIT_DIR: join(it.project, ".git"),
      GIT_SSH_COMMAND: "ssh -4",
      GIT_ASKPASS: "true",
      EDITOR: "vi",
      GIT_CONFIG_COUNT: "2",
      GIT_CONFIG_KEY_0: `url.${it.repo.folder}.insteadOf`,
      GIT_CONFIG_VALUE_0: "work:skills",
      GIT_CONFIG_KEY_1: "credential.helper",
      GIT_CONFIG_VALUE_1: "cache",
    };
    const { commit } = await createInstaller(it.open({ env }).context).fetch("work:skills");
    expect(commit).toBe(it.repo.first);
    expect(existsSync(join(it.project, ".git/FETCH_HEAD"))).toBe(false);
  });

  test("runs none of the user's hooks or filters, converts no line, and fetches no submodule", async () => {
    const it = setUp({ "notes/SKILL.md": notes(), ".gitattributes": "* filter=mark text eol=crlf\n" });
    const [mark, hooks] = [join(it.home, "ran"), join(it.home, "hooks")];
    for (const hook of ["post-checkout", "post-index-change", "reference-transaction"]) {
      writeFiles(hooks, { [hook]: `#!/bin/sh\ntouch ${mark}\n` });
      chmodSync(join(hooks, hook), 0o755);
    }
    const settings = `[core]\nhooksPath = ${hooks}\nautocrlf = true\n[filter "mark"]\nsmudge = "touch ${mark}; cat"\n`;
    writeFiles(it.home, { ".gitconfig": it.repo.gitconfig + settings });
    git(it.repo.folder, "update-index", "--add", "--cacheinfo", `160000,${it.repo.first},notes/lib`);
    git(it.repo.folder, "commit", "--message=submodule");
    const { findings } = await it.install();
    expect([existsSync(mark), it.skill()]).toEqual([false, notes()]);
    expect(findings).toMatchObject([{ rule: "not-fetched", file: "lib" }]);
  });

  test("follows no link out of the source", async () => {
    const it = setUp();
    writeFiles(it.home, { "private.md": skillText("private") });
    symlinkSync(join(it.home, "private.md"), join(it.repo.folder, "skills/card.md"));
    it.repo.commit();
    const fetched = await it.installer.fetch("acme/skills");
    expect([fetched.skills.length, fetched.diagnostics[0].path]).toEqual([1, "skills/card.md"]);
    expect(JSON.stringify(fetched)).not.toContain("quarantine");
    for (const subpath of ["skills/card.md", "../.."])
      await expect(it.installer.fetch(`acme/skills#:${subpath}`)).rejects.toThrow("leads out");
  });

  test("leaves out a skill whose member is blocked, and installs the others", async () => {
    const it = setUp({
      "notes/SKILL.md": notes(),
      "kit/SKILL.md": skillText("kit"),
      "kit/bad/SKILL.md": skillText("bad", "Bad.", OVERRIDE),
    });
    const { skipped } = await it.install({ all: true });
    expect([skipped[0].id, it.has("kit"), it.has("notes")]).toEqual(["kit/bad", false, true]);
    await it.install({ skills: ["kit"], accept: [skipped[0].digest] });
    expect(it.lock()["kit/bad"].accepted).toBe(skipped[0].digest);
  });

  test("does not replace the user's own skill unless forced, and says which of two wins", async () => {
    const project = {
      ".agents/skills/notes/SKILL.md": notes("Mine."),
      ".metier/skills/notes/SKILL.md": notes("Written."),
    };
    const it = setUp(undefined, { project });
    expect([(await it.install()).codes, it.skill()]).toEqual([["name-taken"], notes("Mine.")]);
    const { preview } = await it.install({ force: true });
    expect(JSON.stringify(preview)).toContain("will be hidden by the skill at .metier/skills/notes");
    expect(it.skill()).toBe(notes());
  });

  test("does not replace a domain of the user's, which has no SKILL.md", async () => {
    const it = setUp(undefined, { project: { ".agents/skills/notes/_index.md": "Mine." } });
    expect([(await it.install()).codes, it.has("notes/_index.md")]).toEqual([["name-taken"], true]);
  });

  test("an interrupted fetch leaves no quarantine", async () => {
    const it = setUp();
    const stop = new AbortController();
    const server = createServer(() => stop.abort()).listen(0, "127.0.0.1");
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, "listening");
    writeFiles(it.home, { ".gitconfig": "" });
    const fetching = it.installer.fetch(`http://127.0.0.1:${server.address().port}/r.git`, {
      signal: stop.signal,
    });
    await expect(fetching).rejects.toMatchObject({ name: "AbortError" });
    expect(it.quarantines()).toEqual([]);
  });

  test("clears the quarantine of a process that was killed", async () => {
    const it = setUp();
    mkdirSync(join(it.home, ".metier/cache/metier-quarantine-99999999-abc"), { recursive: true });
    await it.installer.fetch("acme/skills");
    expect(it.quarantines()).toEqual([]);
  });
});
