import { existsSync } from "node:fs";
import { clipMiddle, complete, MetierError, type Model } from "@metier/core";
import { applyEdits, modify } from "jsonc-parser";
import type { Check, EvalCase } from "../cases/case.ts";
import { EvalDocument, type Location } from "../cases/document.ts";
import { isRecord } from "../cases/fields.ts";
import { findCases, usualListsIn } from "../cases/lists.ts";
import { parseSuite } from "../cases/suite.ts";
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
    : new EvalDocument(
        path,
        Buffer.from(`${JSON.stringify({ skill_name: skill.name, evals: [] }, null, 2)}\n`),
      );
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

  const ids = [...earlier, ...skipped].map(({ id }) => Math.floor(Number(id)) || 0);
  const firstId = Math.max(ids.length, ...ids) + 1;
  const cases: EvalCase[] = [];
  let { text, parent, isList } = listToExtend(document);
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
    const place = [...parent, isList ? -1 : `case-${item.id}`];
    text = applyEdits(
      text,
      modify(text, place, item, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
    );
  }
  if (cases.length === 0)
    throw new MetierError(
      "no-draft",
      `${model.id} proposed no usable case. Try again, or choose a stronger model.`,
    );
  return { text, cases, dropped: proposals.length - cases.length };
}

/** Where new cases go: after the last one. A file that is a single case becomes a list. */
function listToExtend(document: EvalDocument): { text: string; parent: Location; isList: boolean } {
  const { text, value } = document;
  const last = findCases(document).items.at(-1)?.at ?? [...(usualListsIn(value)[0]?.at ?? []), 0];
  if (last.length === 0) return { text: `[\n${text.trimEnd()}\n]\n`, parent: [], isList: true };
  return { text, parent: last.slice(0, -1), isList: typeof last.at(-1) === "number" };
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
