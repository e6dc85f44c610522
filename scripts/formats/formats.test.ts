import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import Database from "libsql";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createRuntime } from "../../packages/sdk/dist/index.js";
import { scratchFolder } from "../testkit/src/index.ts";
import { root } from "../workspace.mjs";
import { withCompanion } from "./companion.mjs";
import { HOST, QUIRK, SUMMARY } from "./model.mjs";
import { recordSample } from "./record.mjs";
import { copySample, filesIn } from "./relocate.mjs";
import { envOf, NEUTRAL_HOME, openRuntime, readAll } from "./sample.mjs";

const FIXTURES = join(root, "scripts/formats/fixtures");
const releases = readdirSync(FIXTURES).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
const today = mkdtempSync(join(tmpdir(), "metier-test-"));

beforeAll(() => recordSample(today));
afterAll(() => rmSync(today, { recursive: true }));

function unpack(sample) {
  const home = scratchFolder();
  copySample(join(sample, "home"), home, { from: NEUTRAL_HOME, to: home });
  return home;
}

async function open(sample) {
  const home = unpack(sample);
  const { runtime, model, warnings } = await openRuntime(home);
  onTestFinished(async () => {
    await runtime.close();
    expect(warnings).toEqual([]);
  });
  return { ...runtime, model, home };
}

const samples = [...releases.map((name) => [name, join(FIXTURES, name)]), ["this build", today]];

describe.each(samples)("what %s stored", (_name, sample) => {
  test("reads as it did then, field for field", async () => {
    const opened = await open(sample);
    const then = readFileSync(join(sample, "readings.json"), "utf8").replaceAll(NEUTRAL_HOME, opened.home);
    expect(await readAll(opened)).toMatchObject(JSON.parse(then));
  });

  test("keeps its settings, trust and lasting approvals", async () => {
    const home = unpack(sample);
    const runtime = await createRuntime({ cwd: join(home, "shop"), env: envOf(home) });
    const { settings, providers, trust, grants } = await runtime.config.show().finally(() => runtime.close());
    expect(settings).toEqual(
      expect.arrayContaining([
        { key: "model", value: "local:small", source: "user" },
        { key: "skills.pinned", value: ["staging"], source: "project" },
        { key: "verify.repeats", value: 1, source: "project" },
      ]),
    );
    expect(providers).toContainEqual(expect.objectContaining({ name: "local", apiKeyEnv: "LOCAL_KEY" }));
    expect([trust.status, grants]).toEqual(["trusted", ["deploy"]]);
  });

  test("opens the companion in its last workspace, with its saved key", async () => {
    const home = unpack(sample);
    const { projectRoot, providers } = await withCompanion(home, [], (api) => api("/settings"));
    expect(projectRoot).toBe(join(home, "shop"));
    expect(providers).toContainEqual(expect.objectContaining({ name: "local", key: "saved" }));
  });

  test("resumes a compacted session from its summary, with the skill still loaded", async () => {
    const { sessions, model } = await open(sample);
    const { id } = (await sessions.list()).find(({ title }) => title.startsWith("Call write_skill"));
    const session = await sessions.resume(id);
    expect(session.transcript.filter(({ role }) => role === "tool").map(({ name }) => name)).toEqual([
      "write_skill",
      "skill",
      "deploy",
    ]);
    for await (const _event of session.send("Go on."));
    const context = JSON.stringify(model.requests[0].messages);
    for (const text of [SUMMARY, `Staging is at ${HOST}`, "Thank you."]) expect(context).toContain(text);
  });

  test("has its interrupted change undone", async () => {
    const { skills, home } = await open(sample);
    const file = "shop/.metier/skills/staging/SKILL.md";
    expect(readFileSync(join(sample, "home", file), "utf8")).toContain("interrupted");
    expect(await skills.show("staging")).toMatchObject({ body: expect.stringContaining(HOST) });
    expect(readdirSync(join(home, file, "..")).sort()).toEqual(["SKILL.md", "evals"]);
    expect(existsSync(join(home, ".metier/journal"))).toBe(false);
  });

  test("keeps its versions, verdicts and usage", async () => {
    const { changes, care } = await open(sample);
    const { versions, ...history } = await changes.history("staging");
    expect(history).toMatchObject({
      status: "promoted",
      unrecorded: false,
      verdict: { recommendation: "promote", stale: false },
    });
    expect(versions.at(0)).toMatchObject({ author: "agent", action: "write", status: "trial" });
    expect(versions.at(-1)).toMatchObject({ action: "promote", evidence: { recommendation: "promote" } });
    expect((await care.stats("staging")).skills).toMatchObject([{ byModel: 1, byUser: 0 }]);
  });

  test("opens a verdict in full, marked with the rule that made it", async () => {
    const { verifier } = await open(sample);
    const [{ verdictId, rule }] = await verifier.verdicts("staging");
    expect(rule).toBe(sample.endsWith("0.1.0") ? "pass-rate" : "score");
    const verdict = await verifier.verdict(verdictId);
    expect(verdict).toMatchObject({ rule, baseline: { score: 0 }, candidate: { score: 1 } });
    expect(verdict.criteria).toHaveLength(7);
  });

  test("knows its project by project.json alone", async () => {
    const home = unpack(sample);
    rmSync(join(home, "shop/.metier/project.json"));
    const { runtime } = await openRuntime(home);
    onTestFinished(() => runtime.close());
    expect((await runtime.verifier.verdicts("staging")).filter(({ recorded }) => !recorded)).toEqual([]);
    expect(await (await open(sample)).verifier.verdicts("staging")).toHaveLength(1);
  });

  test("keeps what was installed, as its lock file pins it", async () => {
    const { installer, changes } = await open(sample);
    expect(await installer.installed()).toMatchObject([
      { id: "release", state: "intact", commit: expect.stringMatching(/^\w{40}$/) },
    ]);
    expect((await changes.files("release", { version: 1 })).files).toContainEqual(
      expect.objectContaining({ path: "tag.sh", executable: true }),
    );
  });

  test("keeps its facts and learned skill, and learns from no session twice", async () => {
    const { memory, skills, model } = await open(sample);
    expect(await memory.list({ all: true })).toMatchObject({
      diagnostics: [],
      facts: [
        { statement: QUIRK, status: "learned", confirmed: true },
        { statement: "Indent with tabs.", status: "withdrawn", withdrawal: { reason: "We use spaces." } },
      ],
    });
    expect(await skills.show("learned-build")).toMatchObject({
      body: expect.stringContaining(QUIRK),
      status: "trial",
    });
    expect((await memory.learn()).sessions).toEqual([]);
    expect(model.requests).toEqual([]);
  });

  test("has cases, a regression suite and trigger queries that still run", async () => {
    const { verifier } = await open(sample);
    const { cases, ...verdict } = await verifier.verify("staging", { force: true });
    expect(verdict).toMatchObject({ stored: false, baseline: { passRate: 0 }, candidate: { passRate: 1 } });
    expect(cases.map(({ category }) => category)).toEqual([...Array(6), "manners"]);
    expect((await verifier.triggers("staging", { repeats: 1 })).queries).toMatchObject([
      { query: "Where is staging?", shouldTrigger: true, triggered: true },
      { query: "Tell a joke.", shouldTrigger: false, triggered: false },
    ]);
  });

  test("names no folder of the machine that recorded it", () => {
    for (const file of filesIn(sample)) {
      const text = readFileSync(file, "latin1").replaceAll(`${NEUTRAL_HOME}/tmp`, "");
      for (const path of [root, `${realpathSync(tmpdir())}/`, "metier-sample-", process.execPath])
        expect(text.includes(path), `${path} in ${file}`).toBe(false);
    }
  });
});

describe.each(samples.slice(1))("what %s stored, and 0.1.0 did not", (_name, sample) => {
  test("tells a machine that knows nothing its trials and its recorded verdict", async () => {
    const home = unpack(sample);
    // Its own machine first undoes the interrupted change.
    const own = (await openRuntime(home)).runtime;
    await own.skills.list().finally(() => own.close());
    const cwd = join(home, "shop");
    const runtime = await createRuntime({ cwd, env: envOf(scratchFolder()) });
    onTestFinished(() => runtime.close());
    expect((await runtime.skills.list()).skills).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ id: "release", status: "trial" }),
        expect.objectContaining({ id: "staging", verdict: expect.objectContaining({ recorded: true }) }),
      ]),
    );
  });

  test("keeps a session's image and sub-agent, and can undo its edit", async () => {
    const { sessions, home } = await open(sample);
    const { id } = (await sessions.list()).find(({ title }) => title === "Look at this.");
    const session = await sessions.resume(id);
    expect(JSON.stringify(session.transcript)).toMatch(/image\/png.*"subagent".*Count the shelves/);
    await session.undo();
    expect(readFileSync(join(home, "shop/TODO.md"), "utf8")).toBe("Before.\n");
  });
});

test("the latest sample has every kind of file and every migration of this build", () => {
  const shapeOf = (sample) => {
    const home = unpack(sample);
    const db = new Database(join(home, ".metier/metier.db"));
    onTestFinished(() => void db.close());
    return {
      files: filesIn(join(sample, "home"))
        .map((file) => relative(sample, file).replace(/(sessions|projects|drafted-evals)\/[^./]+/, "$1/*"))
        .sort(),
      migrations: db.prepare("SELECT * FROM migrations ORDER BY area").all(),
    };
  };
  const advice = "A stored format is new or has changed: see doc/contributing.md";
  expect(shapeOf(join(FIXTURES, releases.at(-1))), advice).toEqual(shapeOf(today));
});
