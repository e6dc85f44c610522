import { renameSync } from "node:fs";
import { join } from "node:path";
import { ModelError } from "@metier/core";
import { scratchFolder } from "@metier/testkit";
import { describe, expect, it } from "vitest";
import { evalsText, obedient, setUpVerifier, skillFiles } from "./verify.fixture.ts";

describe("a stored verdict", () => {
  it("is shown again, and a forced or altered rerun is counted", async () => {
    const { verifier, model } = await setUpVerifier();
    const [first, second] = await Promise.all([verifier.verify("notes"), verifier.verify("notes")]);
    expect([first.stored, second.stored].sort()).toEqual([false, true]);
    expect(model.requests).toHaveLength(12);
    expect(await verifier.verify("notes", { force: true })).toMatchObject({
      attempt: 2,
      earlier: ["promote"],
      stored: false,
    });
    expect(await verifier.verify("notes", { repeats: 2 })).toMatchObject({
      attempt: 3,
      warnings: expect.arrayContaining([expect.stringContaining("inflate luck")]),
    });
    expect(await verifier.verify("notes")).toMatchObject({ stored: true, repeats: 2 });
    expect(await verifier.verdicts("notes")).toHaveLength(3);
  });

  it("holds no credential that a case or a run gave, and still counts every run", async () => {
    const evals = evalsText(1, { id: "token=abc123", prompt: "The password for staging is Xy7pw0rd4" });
    const project = skillFiles("Say GOOD. Send Authorization: Bearer zq81LmPx04VbAA", evals);
    const { verifier } = await setUpVerifier({ project });
    const verdict = await verifier.verify("notes");
    const runs = await verifier.transcripts(verdict.verdictId, "token=abc123");
    expect([verdict.candidate.score, runs.length]).toEqual([1, 2]);
    expect(JSON.stringify([verdict, runs])).not.toMatch(/Xy7pw0rd4|zq81LmPx/);
  });

  it("goes stale on an edit of the skill or its cases, and holds again when that is undone", async () => {
    const { verifier, listed, save } = await setUpVerifier();
    await verifier.verify("notes");
    for (const edit of [skillFiles("Say BAD."), skillFiles("Say GOOD.", evalsText(5))]) {
      save(edit);
      expect((await listed()).verdict.stale).toBe(true);
      save(skillFiles());
      expect((await listed()).verdict.stale).toBe(false);
    }
  });

  const SHOP = ".metier/skills/shop";
  const card = (body) => `---\ndescription: The shop.\n---\n${body}`;
  const shop = {
    [`${SHOP}/_index.md`]: card("Root."),
    [`${SHOP}/orders.md`]: card("Orders."),
    [`${SHOP}/evals/evals.json`]: evalsText(1),
    [`${SHOP}/evals/orders/evals.json`]: evalsText(1),
  };

  it.for([
    ["shop", `${SHOP}/orders.md`, card("Other.")],
    ["shop", `${SHOP}/refunds.md`, card("New.")],
    ["shop/orders", `${SHOP}/_index.md`, card("Other.")],
    ["shop/orders", `${SHOP}/evals/orders/evals.json`, evalsText(2)],
    ["shop", ".metier/evals/style.json", evalsText(1)],
  ])("on %s goes stale, and is measured anew, after a change of %s", async ([id, path, text]) => {
    const { verifier, save } = await setUpVerifier({ project: shop });
    await verifier.verify(id);
    expect(await verifier.verdicts(id)).toMatchObject([{ stale: false }]);
    save({ [path]: text });
    expect(await verifier.verdicts(id)).toMatchObject([{ stale: true }]);
    expect(await verifier.verify(id)).toMatchObject({ stored: false, attempt: 1 });
  });

  it("outlasts a new layout of its cases, and is stale while they are broken", async () => {
    const { verifier, listed, save } = await setUpVerifier();
    await verifier.verify("notes");
    save(skillFiles("Say GOOD.", `// Mine\n${evalsText()}`));
    expect((await listed()).verdict.stale).toBe(false);
    save({ ".metier/evals/style.json": "{" });
    expect((await listed()).verdict.stale).toBe(true);
  });

  it("follows a project that is moved, and stays out of another", async () => {
    const { verifier, user, runtime } = await setUpVerifier();
    await verifier.verify("notes");
    await runtime.close();
    const moved = join(user.home, "moved");
    renameSync(user.project, moved);
    expect(
      (await (await setUpVerifier({ user: { ...user, project: moved } })).listed()).verdict,
    ).toBeDefined();
    const other = await setUpVerifier({ user: { ...user, project: scratchFolder(skillFiles()) } });
    expect((await other.listed()).verdict).toBeUndefined();
  });
});

describe("a verification that stops", () => {
  it("goes on from the runs that it finished", async () => {
    const { verifier } = await setUpVerifier();
    const stop = new AbortController();
    const onProgress = ({ done }) => void (done === 3 && stop.abort());
    await expect(
      verifier.verify("notes", { concurrency: 1, signal: stop.signal, onProgress }),
    ).rejects.toThrow("3 of 8 runs are kept");
    const events = [];
    expect(await verifier.verify("notes", { onProgress: (event) => events.push(event) })).toMatchObject({
      recommendation: "promote",
      attempt: 1,
    });
    expect(events.filter(({ type }) => type === "run")).toHaveLength(5);
  });

  it("gives no verdict at the token ceiling, or when the endpoint is down", async () => {
    let isDown = false;
    const { verifier, listed } = await setUpVerifier({
      script: (request) => (isDown ? new ModelError("unreachable", "It is down.") : obedient(request)),
    });
    await expect(verifier.verify("notes", { maxTokens: 100 })).rejects.toMatchObject({
      code: "token-ceiling",
    });
    isDown = true;
    await expect(verifier.verify("notes")).rejects.toMatchObject({
      code: "too-many-errors",
      message: expect.stringContaining("It is down."),
    });
    expect((await listed()).verdict).toBeUndefined();
  });
});

it("a promotion keeps the verdict that stood, and whether an edit had made it stale", async () => {
  const { runtime, verifier, agentWrites, promote, save } = await setUpVerifier({ project: {} });
  await agentWrites("Say GOOD.");
  save({ ".metier/skills/notes/evals/evals.json": evalsText() });
  const { verdictId } = await verifier.verify("notes");
  await promote();
  await agentWrites("Say MORE.");
  await promote();
  const promotions = (await runtime.changes.history("notes")).versions.filter(
    ({ action }) => action === "promote",
  );
  expect(promotions.map(({ evidence }) => evidence)).toMatchObject([
    { verdictId, recommendation: "promote", stale: false },
    { verdictId, stale: true },
  ]);
});
