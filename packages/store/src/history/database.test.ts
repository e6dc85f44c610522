import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "@metier/testkit";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "./database.ts";

const STEPS = ["CREATE TABLE notes (name TEXT PRIMARY KEY, body BLOB)", "ALTER TABLE notes ADD size INTEGER"];

test("a later release runs only its new steps, and an earlier one refuses the file", async () => {
  const file = join(scratchFolder(), "new/metier.db");
  const old = await openDatabase(file);
  old.migrate("notes", STEPS.slice(0, 1));
  old.run("INSERT INTO notes VALUES (?, ?)", "a", new Uint8Array([9, 0, 255]).subarray(1));
  expect(statSync(file).mode & 0o077).toBe(0);
  const db = await openDatabase(file);
  db.migrate("notes", STEPS);
  expect(db.all("SELECT * FROM notes")).toEqual([
    { name: "a", body: new Uint8Array([0, 255]).buffer, size: null },
  ]);
  expect(() => old.migrate("notes", STEPS.slice(0, 1))).toThrow(/newer Metier/);
});

test("a failed transaction leaves nothing, and its statements work afterwards", async () => {
  const db = await openDatabase(":memory:");
  db.migrate("notes", STEPS);
  const add = (name: string) => db.run("INSERT INTO notes (name) VALUES (?)", name);
  expect(() => db.transaction(() => [add("a"), add("a")])).toThrow(/UNIQUE/);
  expect(db.get("SELECT name FROM notes")).toBeUndefined();
  expect(add("b").changes).toBe(1);
});

test("a damaged file and a closed connection give errors that name the remedy", async () => {
  const folder = scratchFolder({ "metier.db": "not a database ".repeat(100) });
  await expect(openDatabase(join(folder, "metier.db"))).rejects.toThrow(/damaged.*move it aside/);
  const db = await openDatabase(":memory:");
  db.close();
  expect(() => db.transaction(() => 1)).toThrow(/closed/);
});

test.each([
  ["still has open is used as it is", "process.stdin.resume()", "wal"],
  ["has closed leaves its write-ahead log", "db.close()", "delete"],
])("a file that version 0.1 %s", async (_, then, mode) => {
  const file = join(scratchFolder(), "metier.db");
  const open =
    'const db = new (require("libsql"))(process.argv[1]); db.exec("PRAGMA journal_mode = WAL; CREATE TABLE t (a)")';
  const earlier = spawn(process.execPath, ["-e", `${open}; ${then}; console.log()`, file], {
    cwd: import.meta.dirname,
  });
  onTestFinished(() => void earlier.kill());
  await once(earlier.stdout, "data");
  const database = await openDatabase(file);
  onTestFinished(() => database.close());
  expect(database.get("PRAGMA journal_mode")).toMatchObject({ journal_mode: mode });
});
