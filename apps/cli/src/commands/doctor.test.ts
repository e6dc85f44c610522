import { chmodSync } from "node:fs";
import { join } from "node:path";
import { createUser, scratchFolder, startEndpoint } from "@metier/testkit";
import { expect, test } from "vitest";

test("doctor says what is broken and how to mend it, and fails", async () => {
  const user = createUser({ home: { ".metier/metier.db": "not a database ".repeat(100) } });
  const endpoint = await startEndpoint(() => ({ status: 401, message: "Wrong key" }));
  const { code, stdout } = await user.metier(["doctor"], { env: { ...endpoint.env, PATH: scratchFolder() } });
  expect(code).toBe(1);
  expect(stdout).toMatch(/fail {2}git is not installed/);
  expect(stdout).toMatch(/fail {2}the model does not answer\n.*Wrong key/s);
  expect(stdout).toMatch(/fail {2}.*metier\.db is damaged/);
});

test("doctor fails on a torn journal", async () => {
  const user = createUser({ home: { ".metier/journal/journal.json": '{"v":1,"ent' } });
  const { stdout } = await user.metier(["doctor", "--json"], { env: { PATH: scratchFolder() } });
  expect(JSON.parse(stdout).checks.at(-1)).toMatchObject({
    area: "storage",
    status: "fail",
    detail: expect.stringContaining("journal.json is damaged"),
  });
});

test("doctor finds the model and the other agents", async () => {
  const bin = scratchFolder({ claude: "#!/bin/sh\necho '2.1.0 (stand-in)'\n" });
  chmodSync(join(bin, "claude"), 0o755);
  const { env } = await startEndpoint(["OK"]);
  const { stdout } = await createUser().metier(["doctor", "--json"], { env: { ...env, PATH: bin } });
  expect(JSON.parse(stdout).checks).toEqual(
    expect.arrayContaining([
      { area: "model", name: "openai:scripted answers", status: "ok" },
      { area: "agents", name: "claude is installed (2.1.0)", status: "ok" },
      { area: "agents", name: "codex is not installed", status: "ok" },
      expect.objectContaining({ area: "storage", status: "ok" }),
    ]),
  );
});
