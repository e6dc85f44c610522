import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LEDGER_PATH } from "@metier/skills";
import { treeAt } from "@metier/testkit";
import { expect, test } from "vitest";
import { FACT, learner } from "./memory.fixture.ts";

test.each([
  ["of a newer version", (text) => text.replaceAll('"v":1', '"v":2'), "Upgrade Metier"],
  ["with one newer row", (text) => `${text}{"v": 2, "op": "merge"}\n`, "Upgrade Metier"],
  ["saved as UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le"), "Save it as UTF-8"],
])(
  "a ledger %s stops whatever would change the skills, and can still be listed",
  async (_, resave, remedy) => {
    const { memory, project, session, model } = learner();
    await memory.add(FACT, { topic: "build" });
    const file = join(project, LEDGER_PATH);
    writeFileSync(file, resave(readFileSync(file, "utf8")));
    const before = treeAt(project);
    const refusal = { code: "unreadable-ledger", message: expect.stringContaining(remedy) };
    await expect(memory.learn()).rejects.toMatchObject(refusal);
    await session();
    for (const change of [() => memory.learn(), () => memory.rebuild(), () => memory.add("Use tabs.")])
      await expect(change()).rejects.toMatchObject(refusal);
    expect([treeAt(project), model.requests]).toEqual([before, []]);
    expect((await memory.list()).diagnostics).not.toEqual([]);
  },
);
