import { existsSync } from "node:fs";
import { join } from "node:path";
import { createUser, startEndpoint, writeFiles } from "@metier/testkit";
import { expect, it } from "vitest";

const QUIRK = "schema.gen.ts is missing: run make codegen first";
const FIXED = "codegen is now part of the build";
const FACT = "Run `make codegen` before the build, which needs schema.gen.ts.";

/** A project whose build log shows a quirk, an agent that reads the log, and a curator that goes by what it is shown. */
async function setUp(home = {}) {
  const user = createUser({ home, project: { "build.log": `error: ${QUIRK}\n` } });
  const catalogs: string[] = [];
  const endpoint = await startEndpoint(({ messages, tools }) => {
    const last = messages.at(-1);
    if (tools?.length) {
      if (last?.role === "tool") return "I have read the log.";
      catalogs.push(messages[0]?.content ?? "");
      return { calls: [["read_file", { path: "build.log" }]] };
    }
    const id = /"id":"(build-\w+)"/.exec(last?.content ?? "")?.[1];
    const known = last?.content?.includes(FIXED)
      ? { op: "invalidate", id, reason: "The build does it now.", quote: FIXED }
      : { op: "corroborate", id, quote: QUIRK };
    const fact = id ? known : { op: "create", topic: "Build", statement: FACT, quote: QUIRK };
    return `Here is what I found:\n\`\`\`json\n${JSON.stringify({ facts: [fact] })}\n\`\`\``;
  });
  const metier = async (...args: string[]) => {
    const { code, stdout, stderr } = await user.metier(args, { env: endpoint.env });
    expect(code, stderr).toBe(0);
    return stdout;
  };
  const catalogOfSession = async () => {
    await metier("run", "Why does the build fail?");
    return catalogs.at(-1);
  };
  return { user, endpoint, metier, catalogOfSession };
}

it("learns a quirk that three sessions met, offers it to the fourth, and drops it once contradicted", async () => {
  const { user, endpoint, metier, catalogOfSession } = await setUp();
  const folder = join(user.project, ".metier/skills/learned-build");
  await catalogOfSession();
  await catalogOfSession();
  expect(endpoint.requests.filter(({ tools }) => !tools?.length)).toEqual([]);
  expect(await metier("learn", "--dry-run")).toMatch(/corroborate build-\w+: Run `make.*would add 2 rows/s);
  expect(await metier("learn")).toContain("added 2 rows");
  expect(await metier("memory", "list")).toMatch(/candidate +2\/3 sessions +Run `make codegen`/);
  expect(existsSync(folder)).toBe(false);

  expect(await catalogOfSession()).not.toContain("learned-build");
  expect(await metier("learn")).toContain("Wrote learned-build");
  const history = JSON.parse(await metier("skill", "history", "learned-build", "--json"));
  expect(history.versions).toMatchObject([{ status: "trial", author: "ledger" }]);
  await metier("skill", "validate", folder);

  writeFiles(user.project, { "build.log": `ok: ${FIXED}\n` });
  expect(await catalogOfSession()).toMatch(/learned-build.*make codegen/s);
  expect(await metier("learn")).toContain("Removed learned-build");
  expect(await catalogOfSession()).not.toContain("learned-build");
  expect(await metier("memory", "show", "build-")).toMatch(
    new RegExp(`(${QUIRK}.*){3}Withdrawn.*${FIXED}`, "s"),
  );
});

it("learns as a session ends under `learning: auto`", async () => {
  const { metier } = await setUp({ ".metier/config.yaml": "learning: auto\nmemory:\n  threshold: 1\n" });
  expect(await metier("run", "Why does the build fail?")).toBe("I have read the log.\n");
  const { facts } = JSON.parse(await metier("memory", "list", "--json"));
  expect(facts).toMatchObject([{ statement: FACT, status: "learned" }]);
  expect(await metier("learn")).toBe("Every finished session has been read.\n");
  expect(await metier("learn", "--from", "claude")).toContain("The logs of claude hold no finished session");
});

it("takes a person's facts with no model and no prompt, and shows them as text", async () => {
  const user = createUser();
  const added = await user.metier([
    "memory",
    "add",
    "Colour codes look like \x1b[31m here.",
    "--topic",
    "Logs",
  ]);
  expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining("Wrote learned-logs") });
  expect((await user.metier(["memory", "list"])).stdout).toContain("like ␛[31m here");
  expect(await user.metier(["memory", "add", " "])).toMatchObject({ code: 2 });
  const unknown = await user.metier(["memory", "confirm", "nope", "--json"]);
  expect([unknown.code, JSON.parse(unknown.stdout).error.code]).toEqual([1, "unknown-fact"]);
});

it("verifies a learned skill like any other, with cases that outlive its updates", async () => {
  const evals = [1, 2, 3, 4].map((id) => ({
    id,
    prompt: `Task ${id}`,
    checks: [{ contains: "make codegen" }],
  }));
  const user = createUser();
  const { env } = await startEndpoint(({ messages }) => {
    const isOffered = messages.length === 2 && messages[0]?.content?.includes("learned-build");
    if (isOffered) return { calls: [["skill", { name: "learned-build" }]] };
    return messages.at(-1)?.content?.includes(FACT) ? FACT : "No idea.";
  });
  await user.metier(["memory", "add", FACT, "--topic", "build"]);
  writeFiles(user.project, { ".metier/skills/learned-build/evals/evals.json": JSON.stringify({ evals }) });
  await user.metier(["memory", "add", "Use Node 20.", "--topic", "build"]);
  const { stdout } = await user.metier(["skill", "verify", "learned-build", "--repeats", "1", "--json"], {
    env,
  });
  expect(JSON.parse(stdout)).toMatchObject({ baseline: { passRate: 0 }, candidate: { passRate: 1 } });
});
