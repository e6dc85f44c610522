import {
  appendFileSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { setUp } from "../tools.fixture.ts";
import { fileChanges } from "./file-changes.ts";

function session(files: Record<string, string>, isStored = true) {
  const { workspace, at, root, changes, call } = setUp(files, {
    changesIn: isStored ? ".metier/kept" : undefined,
  });
  const write = (path: string, content: string) => call("write_file", { path, content });
  const text = (path: string) => readFileSync(join(root, path), "utf8");
  return { at, root, changes, write, text, resume: () => fileChanges(workspace, at(".metier/kept")) };
}

describe.each([true, false])("undo (stored: %s)", (isStored) => {
  it("goes back a turn at a time, to the very bytes", async () => {
    const { changes, write, text, root } = session({ "project/a": "\ufeffone\r\n" }, isStored);
    await write("a", "two\n");
    changes.beginTurn();
    await write("a", "three\n");
    await write("new/deep/b", "b");
    await write("new/c", "c");
    await write("a", "four\n");
    changes.beginTurn();
    expect(await changes.undo()).toEqual({ restored: ["a", "new/deep/b", "new/c"], skipped: [] });
    expect([text("a"), readdirSync(root)]).toEqual(["\ufefftwo\r\n", [".git", "a"]]);
    await changes.undo();
    expect(text("a")).toBe("\ufeffone\r\n");
    expect(await changes.undo()).toEqual({ restored: [], skipped: [] });
  });

  it("shows the session's changes as they are now", async () => {
    const { changes, write, at } = session(
      { "project/a": "1\n", "project/same": "", "project/gone": "g\n" },
      isStored,
    );
    await write("a", "2\n");
    await write("same", "x");
    changes.beginTurn();
    await write("a", "3\n");
    await write("same", "");
    await write("gone", "h\n");
    rmSync(at("project/gone"));
    expect(await changes.diff()).toBe(
      "--- a\n+++ a\n@@ -1,1 +1,1 @@\n-1\n+3\n--- gone\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-g",
    );
  });
});

it("never goes over a later edit, and says where the earlier text is", async () => {
  const names = ["edited", "between", "deleted", "linked", "plain"];
  const { changes, write, text, at } = session(
    Object.fromEntries(names.map((name) => [`project/${name}`, "old"])),
  );
  for (const name of [...names, "made"]) await write(name, "agent");
  for (const name of ["edited", "between", "made"]) writeFileSync(at(`project/${name}`), "user");
  await write("between", "user, agent");
  for (const name of ["deleted", "linked"]) rmSync(at(`project/${name}`));
  writeFileSync(at("project/other"), "agent");
  symlinkSync("other", at("project/linked"));

  const { restored, skipped } = await changes.undo();
  expect(restored).toEqual(["plain"]);
  expect(skipped.map(({ path }) => path)).toEqual(["edited", "between", "deleted", "linked", "made"]);
  expect(["edited", "between", "made", "other"].map(text)).toEqual(["user", "user, agent", "user", "agent"]);
  expect(readFileSync(skipped[0]?.reason.split("copy is ")[1] ?? "", "utf8")).toBe("old");
});

it("outlasts the process, privately, even after a torn write", async () => {
  const { write, text, at, resume } = session({ "project/a": "old" });
  await write("a", "new");
  appendFileSync(at(".metier/kept/changes.jsonl"), '\n{"v":1,"tu');
  expect((await resume().undo()).restored).toEqual(["a"]);
  expect(text("a")).toBe("old");
  expect((await resume().undo()).restored).toEqual([]);
  expect(statSync(at(".metier/kept")).mode & 0o077).toBe(0);
});

it("undoes the session's last turn, even if another process had it", async () => {
  const { changes, write, text, at, resume } = session({ "project/a": "old", "project/b": "new" });
  await write("a", "new");
  resume().record(at("project/b"), "old", "new");
  expect((await changes.undo()).restored).toEqual(["b"]);
  expect(["a", "b"].map(text)).toEqual(["new", "old"]);
});

it("tells the host of each path that a call touched", async () => {
  const { call, at } = setUp({ "project/web/a": "a" }, { onTouch: async (path) => ({ content: path }) });
  expect(await call("read_file", { path: "web/a" })).toBe(at("project/web/a"));
  expect(await call("write_file", { path: "web/b", content: "" })).toBe(at("project/web/b"));
  expect(await call("grep", { pattern: "a", path: "web" })).toBe(at("project/web"));
  expect(await call("glob", { pattern: "*", path: "web" })).toBe(at("project/web"));
});
