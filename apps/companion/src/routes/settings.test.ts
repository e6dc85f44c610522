import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createUser, git, scratchFolder, startEndpoint, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { launch } from "../companion.fixture.ts";

const CONFIG = ".metier/config.yaml";

test("in a repository's subfolder, the settings name that folder as well as the project", async () => {
  const user = createUser({ project: { "web/index.html": "" } });
  git(user.project, "init");
  const app = await launch(user);
  await app.api("/settings/workspace", { folder: "~/project/web" });
  const folder = join(user.project, "web");
  expect(await app.api("/settings")).toMatchObject({ folder, projectRoot: user.project });
});

test("a wrong setting does not stop the launch, and its line can be mended or taken out", async () => {
  const user = createUser({ project: { [CONFIG]: "# Ours\r\nmodle: x\r\nlerning: off\r\n" } });
  const app = await launch(user);
  const { problem } = await app.api("/settings/workspace");
  expect(problem).toMatchObject({
    message: expect.stringContaining("modle"),
    line: { number: 2, text: "modle: x" },
  });
  expect((await app.api("/skills")).error.code).toBe("bad-setting");
  expect((await app.request("/settings/mend", { was: "other: x", text: "" })).status).toBe(409);

  await app.api("/settings/mend", { was: "modle: x", text: "model: x" });
  await app.api("/settings/mend", { was: "lerning: off", text: "" });
  expect(readFileSync(join(user.project, CONFIG), "utf8")).toBe("# Ours\r\nmodel: x\r\n");
  expect((await app.api("/settings/workspace")).problem).toBeUndefined();
  expect((await app.request("/skills")).status).toBe(200);

  writeFiles(user.project, { [CONFIG]: "baseUrl: http://me:hunter2@localhost/v1\n" });
  const secret = await app.api("/settings/workspace");
  expect(secret.problem.message).toContain("baseUrl");
  expect(JSON.stringify(secret)).not.toContain("hunter2");
});

test("a project with a wrong setting can be left", async () => {
  const app = await launch(createUser({ project: { [CONFIG]: "modle: x\n" } }));
  const folder = scratchFolder();
  await app.api("/settings/workspace", { folder });
  expect(await app.api("/settings")).toMatchObject({ folder });
});

test("saving a model that the project overrides says so", async () => {
  const { url } = await startEndpoint([]);
  const app = await launch(createUser({ project: { [CONFIG]: "model: ollama:theirs\n" } }));
  await app.api("/settings/trust", (await app.api("/settings")).trust);
  const saved = await app.api("/settings/model", { provider: "custom", baseUrl: url, model: "mine" });
  expect(saved.overriddenBy).toBe("project");
});

test("an address's password never comes back, stays when the form is saved again, and follows nowhere", async () => {
  const { url } = await startEndpoint([]);
  const user = createUser();
  const app = await launch(user);
  const save = (baseUrl) => app.api("/settings/model", { provider: "custom", baseUrl, model: "mine" });
  await save(url.replace("//", "//me:hunter2@"));
  const settings = await app.api("/settings");
  expect(JSON.stringify(settings)).not.toContain("hunter2");
  const { baseUrl } = settings.providers.find(({ name }) => name === "custom");
  expect(baseUrl).toBe(url.replace("//", "//me:••••@"));

  expect((await save(baseUrl)).error).toBeUndefined();
  expect((await save(`${baseUrl}/other`)).error.message).toContain("does not follow");
  expect(readFileSync(join(user.home, CONFIG), "utf8")).toContain("me:hunter2@");
});
