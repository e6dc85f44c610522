import { reportOf } from "@metier/evals";
import { expect, test } from "vitest";
import { decidingRecord, recordOf, verdictFrom } from "./record.ts";

test.each([
  ["openai:/home/ada/models/small.gguf", "openai:small.gguf"],
  ["openai:C:\\Users\\Ada\\small.gguf", "openai:small.gguf"],
  ["router:meta/llama-3:free", "router:meta/llama-3:free"],
])("the model %s is recorded as %s", (model, recorded) => {
  const verdict = { ...reportOf([], []), model, grader: model, digests: {}, against: {}, skipped: [] };
  expect(recordOf(verdict, "")).toMatchObject({ model: recorded, grader: recorded });
});

test("a later attempt replaces a revert on its own model, and not on another", () => {
  const harm = { model: "a", recommendation: "revert" };
  const [again, other] = ["a", "b"].map((model) => ({ model, recommendation: "promote" }));
  expect([decidingRecord([harm, again]), decidingRecord([harm, other])]).toEqual([again, harm]);
});

test("it takes as many repeats as a revert had to replace it, however many attempts follow", () => {
  const attempt = (recommendation, repeats) => ({ model: "a", recommendation, repeats });
  const records = [attempt("revert", 3), attempt("revert", 2), attempt("review", 2), attempt("promote", 1)];
  expect(decidingRecord(records)).toEqual(attempt("revert", 3));
  expect(decidingRecord([...records, attempt("review", 3)])).toEqual(attempt("review", 3));
});

test("a record tells its reviewer that the skill was tuned on its cases", () => {
  const verdict = {
    ...reportOf([], []),
    createdAt: "",
    digests: {},
    against: {},
    skipped: [],
    tunedOn: ["1", "2"],
  };
  expect(verdictFrom(recordOf(verdict, ""), {}).warnings).toEqual([expect.stringContaining("tuned on 2")]);
});
