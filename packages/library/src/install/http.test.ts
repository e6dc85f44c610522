import { spawn } from "node:child_process";
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { notes, setUp } from "./install.fixture.ts";
import { ALLOW_HTTP, SIGNED_IN, serve } from "./server.fixture.ts";

/** A repository behind git's own HTTP server. `intercept` returns true for a request that it has dealt with. */
async function served(intercept = (_request, _response) => false) {
  const it = setUp(undefined, { gitconfig: ALLOW_HTTP });
  const origin = await serve(async (request, response) => {
    if (intercept(request, response)) return;
    const { pathname, search } = new URL(request.url, origin);
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: dirname(it.repo.folder),
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: request.headers["git-protocol"],
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers["content-type"],
    };
    const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
    request.pipe(backend.stdin).on("error", () => {});
    const output = await buffer(backend.stdout);
    const end = output.indexOf("\r\n\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(
      output
        .toString("utf8", 0, end)
        .split("\r\n")
        .map((line) => line.split(": ")),
    );
    response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
  });
  return { ...it, origin, url: `${origin}/skills.git` };
}

test("install, sync at an older commit, and update work over HTTP", async () => {
  const it = await served();
  await it.install({}, it.url);
  it.repo.commit({ "skills/notes/SKILL.md": notes("Two.") });
  rmSync(join(it.project, ".agents"), { recursive: true });
  await it.sync();
  expect(it.skill()).toBe(notes());
  await it.update();
  expect(it.skill()).toBe(notes("Two."));
  await expect(it.installer.fetch(`${it.origin}/nothing`)).rejects.toThrow(
    /Could not fetch .*nothing.*not found/,
  );
});

test("a refused sign-in says what to set up, asks nothing and shows no password; a credential helper gets in", async () => {
  const it = await served(
    ({ headers }, response) =>
      headers.authorization !== SIGNED_IN && !!response.writeHead(401, { "www-authenticate": "Basic" }).end(),
  );
  const as = (password) => it.url.replace("//", `//me:${password}@`);
  for (const url of [it.url, as("wrong-secret")]) {
    const { code, message } = await it.installer.fetch(url).catch((error) => error);
    expect([code, message]).toEqual(["fetch-failed", expect.stringContaining("credential helper")]);
    expect(message).not.toContain("secret");
  }
  await it.install({}, as("hunter2pass"));
  expect(it.lock().notes.source).toBe(it.url);
  expect((await it.update()).codes).toEqual(["fetch-failed"]);

  const helper = '[credential]\nhelper = "!f() { echo username=me; echo password=hunter2pass; }; f"\n';
  writeFiles(it.home, { ".gitconfig": it.repo.gitconfig + ALLOW_HTTP + helper });
  expect((await it.update()).current).toEqual(["notes"]);
  expect(it.quarantines()).toEqual([]);
});

test("a server that stalls is given up on, or left at once when the user stops, and nothing stays behind", async () => {
  let onStall = () => {};
  const it = await served(({ method }) => method === "POST" && !onStall());
  await expect(it.installer.fetch(it.url, { idleTimeoutMs: 1_000 })).rejects.toThrow("silent for 1 second");
  const stop = new AbortController();
  onStall = () => stop.abort();
  await expect(it.installer.fetch(it.url, { signal: stop.signal })).rejects.toThrow(/abort/);
  expect(it.quarantines()).toEqual([]);
});
