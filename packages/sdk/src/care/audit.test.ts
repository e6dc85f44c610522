import { chmodSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { skillText, writeFiles } from "@metier/testkit";
import { expect, test } from "vitest";
import { claudeLog, loading } from "../agents/logs.fixture.ts";
import { evalsText, FOLDER, obedient, setUpVerifier, skillFiles } from "../verify/verify.fixture.ts";

const LONG =
  "Read the table for the port, add the offset for the day, and give the hour in local time with its zone.";
const adviceOf = async ({ care }) =>
  Object.fromEntries((await care.audit()).skills.map(({ id, advice }) => [id, advice]));
const drafting = (request) =>
  request.system.includes("You write test cases") ? evalsText() : obedient(request);
const bare = (id, body = `Body of ${id}.`) => ({
  [`.metier/skills/${id}/SKILL.md`]: skillText(id, `Use for ${id}.`, body),
});

test("says what is used, broken, doubled and never loaded, with the next steps, and changes nothing", async () => {
  const { runtime, user, model } = await setUpVerifier({
    project: {
      ...bare("tides", LONG),
      ...bare("copy", LONG),
      ...bare("idle"),
      ...bare("torn", "See [the table](references/gone.md)."),
      ".metier/skills/it's broken/SKILL.md": "",
    },
  });
  expect(await adviceOf(runtime)).toMatchObject({ idle: "measure" });
  writeFiles(
    user.home,
    claudeLog("a", user.project, loading("tides"), loading("tides"), loading("copy"), loading("torn")),
  );
  const before = readdirSync(user.project, { recursive: true });

  const { skills, steps } = await runtime.care.audit();

  expect(skills[0]).toMatchObject({ id: "tides", loads: { metier: 0, claude: 2, codex: 0 } });
  expect(await adviceOf(runtime)).toEqual({
    tides: "measure",
    copy: "disable",
    idle: "disable",
    torn: "mend",
    "it's broken": "mend",
  });
  expect(skills.at(-1).command).toBe(String.raw`metier skill doctor 'it'\''s broken'`);
  expect(steps.map(({ command }) => command)).toEqual([
    "metier skill doctor torn",
    "metier skill disable copy idle",
    "metier skill audit --measure",
  ]);
  expect([readdirSync(user.project, { recursive: true }), model.requests]).toEqual([before, []]);
});

test("measuring tells a gain from no gain and from too little evidence, and drafts outside the skill", async () => {
  const { runtime, verifier, user } = await setUpVerifier({
    project: { ...bare("notes", "Say GOOD."), ...bare("few"), ...bare("plain") },
    script(request) {
      if (request.system.includes("You write test cases")) return evalsText();
      const [{ content }, loaded] = request.messages;
      const [, id] = /^Easy (\w+)/.exec(content) ?? [];
      if (!id) return obedient(request);
      return !loaded && request.system.includes(`Use for ${id}.`)
        ? { calls: [["skill", { name: id }]] }
        : "GOOD";
    },
  });
  writeFiles(user.project, {
    ".metier/skills/few/evals/evals.json": evalsText(2, { prompt: "Easy few" }),
    ".metier/skills/plain/evals/evals.json": evalsText(6, { prompt: "Easy plain" }),
  });

  const { results } = await verifier.measure(["notes", "few", "plain"]);

  expect(results[0].draftedIn).toContain(join(user.home, ".metier/drafted-evals/notes-"));
  expect(existsSync(join(user.project, FOLDER, "evals"))).toBe(false);
  const reasons = Object.fromEntries(
    (await runtime.care.audit()).skills.map(({ id, reasons }) => [id, reasons.join(" ")]),
  );
  expect(reasons).toEqual({
    notes: expect.stringMatching(/It helps.*all written by a model/),
    few: expect.stringContaining("too little evidence"),
    plain: expect.stringContaining("No gain was found"),
  });
  expect(await adviceOf(runtime)).toEqual({ notes: "keep", few: "measure", plain: "disable" });

  writeFiles(user.project, bare("notes", "Say BAD."));
  expect(await adviceOf(runtime)).toMatchObject({ notes: "measure" });
});

test("a skill that fails every case is sent to improve, until its cases or run bits change", async () => {
  const [cases, script] = [`${FOLDER}/evals/evals.json`, `${FOLDER}/scripts/run.sh`];
  const { runtime, verifier, user } = await setUpVerifier({
    project: { ...bare("notes", "Say BAD."), [cases]: evalsText(4), [script]: "true\n" },
  });
  const commandOf = async () => (await runtime.care.audit()).skills[0].command;
  await verifier.measure(["notes"]);
  expect(await commandOf()).toBe("metier skill improve notes");

  writeFiles(user.project, { [cases]: evalsText(5) });
  expect(await commandOf()).toBe("metier skill audit --measure");
  writeFiles(user.project, { [cases]: evalsText(4) });
  expect(await commandOf()).toBe("metier skill improve notes");
  chmodSync(join(user.project, script), 0o755);
  expect(await commandOf()).toBe("metier skill audit --measure");
});

test("measuring stops at the ceiling, and goes on from there without drafting or running anything twice", async () => {
  const project = { ...bare("notes", "Say GOOD."), ...bare("other") };
  const whole = await setUpVerifier({ project, script: drafting });
  const { tokens } = await whole.verifier.measure(["notes", "other"]);
  const { verifier, model } = await setUpVerifier({ project, script: drafting });

  const first = await verifier.measure(["notes", "other"], {
    maxTokens: Math.round(tokens * 0.7),
    concurrency: 1,
  });
  const second = await verifier.measure(["notes", "other"]);

  expect(first).toMatchObject({
    results: [{ id: "notes" }],
    stopped: { id: "other", code: "token-ceiling" },
  });
  expect(second.results).toMatchObject([{ stored: true }, { stored: false, outcome: "measured" }]);
  // The run that passed the ceiling may have been cut short.
  expect(model.requests.length).toBeLessThanOrEqual(whole.model.requests.length + 2);
});

test("a trial that helps is sent to promote only once there is a verdict for that to rest on", async () => {
  const script = (request) =>
    (request.messages[0].content.startsWith("Write: ") ? obedient : drafting)(request);
  const { runtime, verifier, agentWrites, promote } = await setUpVerifier({ project: {}, script });
  const commandOf = async () => (await runtime.care.audit()).skills[0].command;
  await agentWrites("Say GOOD.");
  await verifier.measure(["notes"]);
  expect(await commandOf()).toBe("metier skill draft-evals notes");
  await (await verifier.draft("notes")).apply();
  expect(await commandOf()).toBe("metier skill verify notes");
  await verifier.verify("notes");
  expect(await commandOf()).toBe("metier skill promote notes");

  await promote();
  await agentWrites("Say GOOD. Then ramble.");
  await verifier.measure(["notes"]);
  expect(await commandOf()).toBe("metier skill verify notes");
});

test("a gain over absence does not pass for a verdict on an edit", async () => {
  const { verifier, agentWrites, promote, save, listed } = await setUpVerifier({ project: {} });
  await agentWrites("Say GOOD.");
  save({ [`${FOLDER}/evals/evals.json`]: skillFiles()[`${FOLDER}/evals/evals.json`] });
  await promote();
  await agentWrites("Say GOOD. Then ramble.");

  const { results } = await verifier.measure(["notes"]);

  expect(results).toMatchObject([{ recommendation: "promote", against: { kind: "absence" } }]);
  expect((await listed()).verdict).toBeUndefined();
});

test("learned skills are no doubles for sharing their template", async () => {
  const { runtime } = await setUpVerifier({ project: {} });
  await runtime.memory.add("Use RAII", { topic: "C++" });
  await runtime.memory.add("Use LINQ", { topic: "C#" });
  expect(await adviceOf(runtime)).toEqual({ "learned-cpp": "measure", "learned-csharp": "measure" });
});

test("a skill that a deny rule keeps from the model costs nothing, and is no dead weight", async () => {
  const deny = "approval: {deny: [skill(deploy), read_file(.metier/skills/secret)]}";
  const project = { ...bare("deploy"), ...bare("secret"), ...bare("idle"), ".metier/config.yaml": deny };
  const { runtime, user } = await setUpVerifier({ project });
  writeFiles(user.home, claudeLog("a", user.project, loading("other")));

  expect(await adviceOf(runtime)).toEqual({ deploy: "keep", secret: "keep", idle: "disable" });
  for (const id of ["deploy", "secret"]) {
    expect((await runtime.care.stats(id)).skills).toMatchObject([{ reach: "user-only", catalogCost: 0 }]);
    expect((await runtime.care.doctor({ id })).skill.explanation).toContain("A deny rule keeps");
  }
});
