import { existsSync } from "node:fs";
import { clipMiddle, complete, MetierError, type Model } from "@metier/core";
import type { Check, EvalCase } from "../cases/case.ts";
import { EvalDocument } from "../cases/document.ts";
import { isRecord } from "../cases/fields.ts";
import { parseSuite } from "../cases/suite.ts";
import { appendCase, emptyEvalFile, nextId } from "../forms/eval-file.ts";
import { JsonText } from "../forms/json-text.ts";
import { jsonInReply } from "../grading/reply.ts";
import { draftPrompt } from "./draft.prompt.ts";

const MAX_SKILL_CHARACTERS = 60_000;

/** An eval file with a model's new cases in it. Nothing has been saved. */
export interface Draft {
  /** The whole file: what it held, comments and all, and then the new cases, each marked `"author": "model"`. */
  text: string;
  cases: EvalCase[];
  /** Proposals that were broken, repeated a prompt, or had a command to run. */
  dropped: number;
}

/** Has a model propose cases for a skill, to go into the eval file at `path`, whose inputs are under `root`. `requests` are real ones to draw on. */
export async function draftCases(
  model: Model,
  skill: { name: string; text: string },
  options: { path: string; root: string; count?: number; requests?: readonly string[]; signal: AbortSignal },
): Promise<Draft> {
  const { path, root, count = 10, requests, signal } = options;
  const casesIn = (text: string): EvalCase[] => parseSuite(Buffer.from(text), path, { root }).cases;
  const document = existsSync(path)
    ? EvalDocument.read(path)
    : new EvalDocument(path, Buffer.from(emptyEvalFile(skill.name)));
  const { cases: earlier, skipped = [] } = parseSuite(Buffer.from(document.text), path, { root });
  const room = Math.min(MAX_SKILL_CHARACTERS, (model.contextWindow ?? Infinity) * 1.5);
  const content = JSON.stringify(
    { skill: clipMiddle(skill.text, room), cases: earlier.map(({ prompt }) => prompt), requests },
    null,
    1,
  );
  const { message } = await complete(
    model,
    { system: draftPrompt(count, requests !== undefined), messages: [{ role: "user", content }], tools: [] },
    signal,
  );
  const reply = jsonInReply(message.content, "evals");
  const proposals: unknown[] = [isRecord(reply) ? (reply.evals ?? []) : (reply ?? [])]
    .flat()
    .slice(0, count * 2);

  const firstId = nextId([...earlier, ...skipped].map(({ id }) => id));
  const cases: EvalCase[] = [];
  const json = new JsonText(document.text);
  for (const proposal of proposals.filter(isRecord)) {
    const read = usable(() => casesIn(JSON.stringify([proposal]))[0]);
    if (!read) continue;
    const item = {
      id: firstId + cases.length,
      author: "model",
      prompt: read.prompt,
      expected_output: read.expectedOutput,
      files: proposal.files,
      checks: read.checks.length > 0 ? read.checks.map(asWritten) : undefined,
      assertions: read.assertions.length > 0 ? read.assertions : undefined,
    };
    const added = usable(() => casesIn(JSON.stringify([item]))[0]);
    if (!added || [...earlier, ...cases].some((other) => other.prompt === added.prompt)) continue;
    cases.push(added);
    appendCase(json, path, item.id, item);
  }
  if (cases.length === 0)
    throw new MetierError(
      "no-draft",
      `${model.id} proposed no usable case. Try again, or choose a stronger model.`,
    );
  return { text: json.text, cases, dropped: proposals.length - cases.length };
}

function asWritten(check: Check): object {
  if (!("negated" in check)) return check;
  const { matches, negated: _, ...rest } = check;
  return { notMatches: matches, ...rest };
}

function usable(read: () => EvalCase | undefined): EvalCase | undefined {
  try {
    const evalCase = read();
    return evalCase?.checks.some((check) => "command" in check) ? undefined : evalCase;
  } catch {
    return undefined;
  }
}
