import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { calling } from "../runtime.fixture.ts";
import { evalsText, obedient, setUpVerifier, skillFiles } from "./verify.fixture.ts";

/** Verifies until `count` runs have finished. */
function stopAfter(verifier, count, options = {}) {
  const stop = new AbortController();
  const onProgress = ({ done }) => done === count && stop.abort();
  const stopped = verifier.verify("notes", { concurrency: 1, signal: stop.signal, onProgress, ...options });
  return expect(stopped).rejects.toMatchObject({ code: "interrupted" });
}

test("kept runs are listed while they hold for the skill, until a verdict follows", async () => {
  const { verifier, save } = await setUpVerifier();
  await stopAfter(verifier, 3, { repeats: 2 });
  const [kept] = await verifier.unfinished("notes");
  expect(kept).toMatchObject({ total: 16, runs: [{}, {}, {}], options: { repeats: 2 } });

  save(skillFiles("Say OTHER."));
  expect(await verifier.unfinished("notes")).toEqual([]);
  save(skillFiles());
  expect(await verifier.unfinished("notes")).toEqual([kept]);
  expect((await verifier.verify("notes", kept.options)).verdictId).toBe(kept.verdictId);
  expect(await verifier.unfinished("notes")).toEqual([]);
});

test("a verdict of other repeats also ends a stopped verification", async () => {
  const { verifier } = await setUpVerifier();
  await stopAfter(verifier, 2, { repeats: 2 });
  await verifier.verify("notes");
  expect(await verifier.unfinished("notes")).toEqual([]);
});

test("a verdict is recorded later only while it holds", async () => {
  const { verifier, save } = await setUpVerifier();
  const { verdictId } = await verifier.verify("notes");
  const file = await verifier.record("notes", verdictId);
  expect(readFileSync(file, "utf8")).toContain(verdictId);
  expect(await verifier.verdict(verdictId)).toMatchObject({ outcome: "measured", recordedIn: file });
  save(skillFiles("Say OTHER."));
  await expect(verifier.record("notes", verdictId)).rejects.toMatchObject({ code: "stale-verdict" });
});

test("a run keeps all that its grader saw", async () => {
  const content = `${"a".repeat(20_000)}MIDDLE${"b".repeat(20_000)}`;
  const { verifier, model } = await setUpVerifier({
    project: skillFiles(
      "Say GOOD.",
      evalsText(1, { assertions: ["Is long"], expected_output: "A long file" }),
    ),
    script(request) {
      if (request.tools.length === 0) return '[{"evidence": "It is.", "passed": true}]';
      return request.messages.length === 1
        ? calling(["write_file", { path: "out.txt", content }])
        : obedient(request);
    },
  });
  const verdict = await verifier.verify("notes");
  const [run] = await verifier.transcripts(verdict.verdictId, "1");
  const seen = JSON.parse(model.requests.find(({ tools }) => tools.length === 0).messages[0].content);
  expect(seen.files).toEqual([{ path: "out.txt", text: content }]);
  expect(run).toMatchObject({ files: seen.files, expected: seen.expected, answer: seen.answer });
  expect(verdict.cases[0].baseline.runs[0]).not.toHaveProperty("expected");
});
