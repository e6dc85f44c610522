import { chmodSync } from "node:fs";
import { join } from "node:path";
import { git, skillText, startEndpoint } from "@metier/testkit";
import { describe, expect, it } from "vitest";
import { createRuntime } from "../index.ts";
import { evalsText, FOLDER, setUpVerifier, skillFiles } from "./verify.fixture.ts";

describe("a verdict is about what is there", () => {
  it("goes stale when a script becomes executable, which is a change since a ref too", async () => {
    const { verifier, listed, folder, user } = await setUpVerifier({
      project: { ...skillFiles(), [`${FOLDER}/run.sh`]: "true" },
    });
    git(user.project, "add", ".");
    git(user.project, "commit", "-m", "Start");
    await verifier.verify("notes");
    chmodSync(join(folder, "run.sh"), 0o755);
    expect((await listed()).verdict.stale).toBe(true);
    expect((await verifier.verify("notes")).stored).toBe(false);
    expect((await verifier.verify("notes", { base: "main" })).outcome).toBe("measured");
  });

  it("goes stale when another content has become the baseline, and not when its own is promoted", async () => {
    const { verifier, listed, agentWrites, promote, save } = await setUpVerifier({ project: {} });
    await agentWrites("Say GOOD.");
    save({ [`${FOLDER}/evals/evals.json`]: evalsText() });
    await verifier.verify("notes");
    await promote();
    expect((await listed()).verdict.stale).toBe(false);
    await agentWrites("Say MORE.");
    await promote();
    await agentWrites("Say GOOD.");
    expect((await listed()).verdict.stale).toBe(true);
  });

  it("is not reused for another server, and the newest is listed with its model", async () => {
    const [good, bad] = [await startEndpoint(() => "GOOD"), await startEndpoint(() => "BAD")];
    const { user } = await setUpVerifier();
    const verifyOn = async ({ env }, model) => {
      const runtime = await createRuntime({
        cwd: user.project,
        env: { ...user.env, ...env },
        model,
        settings: { verify: { repeats: 1 } },
      });
      const { stored, candidate } = await runtime.verifier.verify("notes");
      const { verdict } = await runtime.changes.history("notes");
      await runtime.close();
      return [stored, candidate.score, verdict.model];
    };
    expect(await verifyOn(good, "a")).toEqual([false, 1, "openai:a"]);
    expect(await verifyOn(bad, "a")).toEqual([false, 0, "openai:a"]);
    expect(await verifyOn(good, "b")).toEqual([false, 1, "openai:b"]);
    expect(await verifyOn(good, "a")).toEqual([true, 1, "openai:b"]);
  });
});

describe("spending less", () => {
  const runsMade = async (verifier, options = {}) => {
    const made = { baseline: 0, candidate: 0 };
    const onProgress = ({ type, run }) => void (type === "run" && made[run.arm]++);
    const verdict = await verifier.verify("notes", { ...options, onProgress });
    return { ...verdict, made: [made.baseline, made.candidate] };
  };

  it("stops after the round that settles it, unless repeats are asked for", async () => {
    const { verifier } = await setUpVerifier({
      project: skillFiles("Say GOOD.", evalsText(6)),
      settings: { verify: {} },
    });
    expect(await runsMade(verifier)).toMatchObject({
      recommendation: "promote",
      repeats: 1,
      maxRepeats: 3,
      made: [6, 6],
    });
    expect(await runsMade(verifier)).toMatchObject({ stored: true, made: [0, 0] });
    expect(await runsMade(verifier, { repeats: 2 })).toMatchObject({
      repeats: 2,
      baseline: { runs: 12 },
      made: [6, 12],
    });
  });

  it("reuses a baseline's runs until something that they depend on changes", async () => {
    const { verifier, save, agentWrites } = await setUpVerifier({ project: {} });
    await agentWrites("Say BAD.");
    save({ [`${FOLDER}/evals/evals.json`]: evalsText() });
    await verifier.verify("notes");
    await agentWrites("Say GOOD.");
    const second = await runsMade(verifier);
    expect([second.made, second.recommendation]).toEqual([[0, 4], "promote"]);
    expect(await verifier.transcripts(second.verdictId, "1")).toMatchObject([
      { reused: true, answer: "No idea." },
      { answer: "GOOD" },
    ]);
    expect((await runsMade(verifier, { force: true })).made).toEqual([4, 4]);
    save({ [`${FOLDER}/evals/evals.json`]: evalsText(5) });
    expect((await runsMade(verifier)).made).toEqual([1, 5]);
    save({ ".metier/skills/other/SKILL.md": skillText("other") });
    await agentWrites("Say MORE.");
    expect((await runsMade(verifier)).made).toEqual([5, 5]);
  });
});
