import { clipMiddle, complete, type Message, MetierError, type Model } from "@metier/core";
import * as z from "zod";
import type { EvalCase } from "../cases/case.ts";
import type { Grade } from "./grade.ts";
import { GRADER_PROMPT, regradePrompt } from "./grader.prompt.ts";
import type { Output } from "./outputs.ts";
import { jsonInReply } from "./reply.ts";
import type { ShownCall } from "./tool-calls.ts";

const TRIES = 2;
const MAX_CHARACTERS = 120_000;

const gradeList = z.array(
  z.object({
    assertion: z.unknown().optional(),
    evidence: z.string(),
    passed: z.union([z.boolean(), z.stringbool()]),
  }),
);
const replySchema = z.union([gradeList, z.object({ grades: gradeList }).transform(({ grades }) => grades)]);

/** All that the grader sees of a run. Nothing in it names the arm. */
export interface Work {
  answer: string;
  toolCalls?: ShownCall[];
  files: (Output & { path: string })[];
}

/** Has a model judge a case's assertions. Throws if it will not give one readable grade for each. */
export async function gradeAssertions(
  grader: Model,
  evalCase: Pick<EvalCase, "prompt" | "expectedOutput" | "assertions" | "requiredAssertions">,
  work: Work,
  signal: AbortSignal,
): Promise<Grade[]> {
  const { prompt, assertions, requiredAssertions = [] } = evalCase;
  const material = {
    task: prompt,
    expected: backgroundOf(evalCase),
    // Twice as many characters as the window has tokens is about half of it.
    ...clipToFit(work, Math.min(MAX_CHARACTERS, (grader.contextWindow ?? Infinity) * 2)),
    assertions: Object.fromEntries(assertions.map((text, index) => [index + 1, text])),
  };
  const messages: Message[] = [{ role: "user", content: JSON.stringify(material, null, 1) }];
  for (let tries = 0; tries < TRIES; tries++) {
    const request = { system: GRADER_PROMPT, messages: [...messages], tools: [] };
    const { message, stop } = await complete(grader, request, signal);
    // A reply that was cut may be all reasoning, with nothing to mark it as that.
    const grades = stop !== "length" && gradesIn(message.content, assertions);
    if (grades)
      return grades.map((grade) =>
        requiredAssertions.includes(grade.criterion) ? { ...grade, required: true } : grade,
      );
    messages.push({ ...message, toolCalls: [] }, { role: "user", content: regradePrompt(assertions.length) });
  }
  throw new MetierError("grader-failed", `${grader.id} gave no readable grades. Choose a stronger grader.`);
}

/** A case's expected output, unless that is what is graded. */
export function backgroundOf({
  expectedOutput,
  assertions,
}: Pick<EvalCase, "expectedOutput" | "assertions">): string | undefined {
  return expectedOutput && !assertions.includes(expectedOutput) ? expectedOutput : undefined;
}

/** The most of any one of these files that a grader is shown. */
export function mostShown(files: Work["files"]): number {
  return shareOf(files.map(lengthOf), MAX_CHARACTERS);
}

function gradesIn(reply: string, assertions: readonly string[]): Grade[] | undefined {
  const entries = replySchema.safeParse(jsonInReply(reply, "grades")).data;
  if (entries?.length !== assertions.length) return undefined;
  const byNumber = new Map(entries.map((entry, index) => [Number(entry.assertion) || index + 1, entry]));
  const grades = assertions.flatMap((criterion, index): Grade[] => {
    const entry = byNumber.get(index + 1);
    return entry ? [{ criterion, by: "model", passed: entry.passed, evidence: entry.evidence }] : [];
  });
  return grades.length === assertions.length ? grades : undefined;
}

function lengthOf(file: Output): number {
  return "text" in file ? file.text.length : 0;
}

/** The longest that a text may be, if the short ones stay whole and the long ones share the rest of the room. */
function shareOf(lengths: number[], room: number): number {
  let [left, share] = [room, room];
  for (const [index, length] of lengths.sort((a, b) => a - b).entries()) {
    share = Math.floor(left / (lengths.length - index));
    if (length > share) break;
    left -= length;
  }
  return share;
}

/** Cuts the middle out of the texts that are longer than their share. */
function clipToFit({ answer, toolCalls = [], files }: Work, room: number): Work {
  const lengths = [answer.length, ...toolCalls.map(({ input }) => input.length), ...files.map(lengthOf)];
  const share = shareOf(lengths, room);
  return {
    toolCalls: toolCalls.map((call) => ({ ...call, input: clipMiddle(call.input, share) })),
    answer: clipMiddle(answer, share),
    files: files.map((file) => ("text" in file ? { ...file, text: clipMiddle(file.text, share) } : file)),
  };
}
