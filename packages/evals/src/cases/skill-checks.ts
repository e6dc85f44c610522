import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { LoadCheck } from "./case.ts";
import type { Assertion } from "./criteria.ts";
import { listOf, text, yesOrNo } from "./fields.ts";
import type { Field } from "./keys.ts";
import type { LoadSentence } from "./load-sentences.ts";

/** Checks a field's value, and throws an error that names its line. */
export type ParseField = <T>(schema: z.ZodType<T>, field: Field) => T;

const skillNames = z.preprocess((value) => (value === null || value === "" ? [] : value), listOf(text));

/** What `should_trigger` or `expected_skill` says of loading the skill with these names. The first wins. */
export function expectedLoad(
  fields: readonly Field[],
  names: readonly string[],
  parse: ParseField,
): boolean | undefined {
  // A bare `trigger` may also be a phrase that describes one.
  const flag = fields.find(
    ({ role, path, value }) =>
      role === "shouldLoad" &&
      value !== null &&
      (path.at(-1) !== "trigger" || yesOrNo.safeParse(value).success),
  );
  if (flag) return parse(yesOrNo, flag);
  const named = fields.find(({ role }) => role === "skill");
  if (!named) return undefined;
  const expected = parse(skillNames, named).filter((name) => !/^(none|null)$/i.test(name));
  if (expected.length === 0) return false;
  return expected.some((name) => names.some((own) => own.toLowerCase() === name.toLowerCase())) || undefined;
}

/** Takes what assertions say about loading out of the grader's hands, since it is not shown the loading. */
export function takeLoadCheck(
  assertions: readonly Assertion[],
  flag: boolean | undefined,
  readSentence: (sentence: string) => LoadSentence | undefined,
): { load?: LoadCheck; rest: Assertion[] } {
  let load: LoadCheck | undefined = flag === undefined ? undefined : { expected: flag };
  const rest: Assertion[] = [];
  for (const assertion of assertions) {
    const said = readSentence(assertion.sentence);
    const agrees = said && said.expected === (load ?? said).expected;
    if (agrees) load ??= { expected: said.expected };
    if (load && agrees && said.isWhole) load = { ...assertion, ...load };
    else rest.push(assertion);
  }
  return { load, rest };
}

/** Whether `expected_script` names a model answer kept among the eval files, which no run can reach. */
export function isModelAnswer(script: string, root: string): boolean {
  return (
    script.startsWith("evals/") ||
    (existsSync(join(root, "evals", script)) && !existsSync(join(root, script)))
  );
}
