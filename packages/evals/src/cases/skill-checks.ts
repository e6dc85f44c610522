import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import type { LoadCheck } from "./case.ts";
import type { Assertion } from "./criteria.ts";
import { isRecord, listOf, text, yesOrNo } from "./fields.ts";
import { type Field, fieldsOf, type ParseField } from "./keys.ts";
import type { Located } from "./lists.ts";
import type { LoadSentence } from "./load-sentences.ts";

const skillNames = z.preprocess((value) => (value === null || value === "" ? [] : value), listOf(text));

/** What `should_trigger`, its opposite and `expected_skill` say of loading the skill with these names. */
export function expectedLoad(
  fields: readonly Field[],
  names: readonly string[],
  parse: ParseField,
): boolean | undefined {
  const isOwn = (name: string): boolean => names.some((own) => own.toLowerCase() === name.toLowerCase());
  const ban = fields.find(({ role, value }) => role === "shouldNotLoad" && value !== null);
  const isBanned =
    ban && (Array.isArray(ban.value) ? parse(skillNames, ban).some(isOwn) : parse(yesOrNo, ban));
  if (isBanned) return false;

  const flag = fields.find((field) => isLoadFlag(field) && !namesSkills(field));
  const wanted = flag && parse(yesOrNo, flag);
  const named = fields.find(namesSkills);
  if (wanted === false || !named) return wanted;
  const expected = parse(skillNames, named).filter((name) => !/^(none|null)$/i.test(name));
  if (expected.length === 0) return wanted ?? false;
  // Beside another skill's name, `should_trigger: true` is about that one.
  return expected.some(isOwn) || (names.length === 0 ? wanted : undefined);
}

/** Whether a field says which skills to load: `expected_skill`, or `should_trigger` with a list. */
export function namesSkills(field: Field): boolean {
  return field.role === "skill" || (isLoadFlag(field) && Array.isArray(field.value));
}

/** If all items that must trigger name one and the same skill, the file is about that skill, whatever it is called now. */
export function nameInItems(items: readonly Located[]): string | undefined {
  const names = items.flatMap(({ value }) => {
    const fields = isRecord(value) ? fieldsOf(value) : [];
    const mustTrigger = fields.some((field) => isLoadFlag(field) && yesOrNo.safeParse(field.value).data);
    return mustTrigger ? [fields.find(namesSkills)?.value] : [];
  });
  return new Set(names).size === 1 ? text.safeParse(names[0]).data : undefined;
}

function isLoadFlag({ role, path, value }: Field): boolean {
  // A bare `trigger` may also be a phrase that describes one.
  return (
    role === "shouldLoad" && value !== null && (path.at(-1) !== "trigger" || yesOrNo.safeParse(value).success)
  );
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
