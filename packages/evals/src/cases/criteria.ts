import * as z from "zod";
import type { Check } from "./case.ts";
import { exactCheck, fromTypedCheck, hasCheckKind, isCheckType, LABEL_KEYS } from "./checks.ts";
import { plainKey } from "./document.ts";
import { isRecord, listOf, oneOf, scalar, text, yesOrNo } from "./fields.ts";
import type { Field, ParseField, Role } from "./keys.ts";

/** A sentence for the grader. */
export interface Assertion {
  sentence: string;
  required?: boolean;
}

/** Something that a run must satisfy. */
export type Criterion = Assertion | Check;

/** The keys under which an object may have its sentence, the likeliest first. */
export const SENTENCE_KEYS = [
  ...["text", "assertion", "check", "criterion", "criteria", "expectation", "statement", "behavior"],
  ...["description", "name"],
];
const BOOKKEEPING_KEYS = [...LABEL_KEYS, "type", "passed", "evidence", "required", "critical"];

const plainSentence = text.transform((sentence) => ({ sentence }));

/** An assertion written as an object. Whatever else it says goes to the grader too. */
const describedSentence = z
  .looseObject({ required: yesOrNo.nullish(), critical: yesOrNo.nullish() }, "expected a sentence in quotes.")
  .transform((fields) => {
    const key = SENTENCE_KEYS.find((name) => typeof fields[name] === "string");
    const details = Object.entries(fields).filter(
      ([name, value]) => value !== null && name !== key && !BOOKKEEPING_KEYS.includes(name),
    );
    const saysMore = details.length > 0 || isCheckType(fields.type) || (!key && "type" in fields);
    const rest = saysMore ? JSON.stringify({ type: fields.type, ...Object.fromEntries(details) }) : "";
    return {
      sentence: `${key ? fields[key] : ""} ${rest}`.trim(),
      required: fields.required ?? fields.critical,
    };
  })
  .refine(({ sentence }) => sentence !== "", "this is empty. Fill it in, or remove it.")
  .transform(({ sentence, required }): Assertion => (required ? { sentence, required } : { sentence }));

/** One criterion. An object that is neither another tool's kind nor a sentence must be a valid check. */
function criterion(isSentence: (keys: string[]) => boolean): z.ZodType<Criterion> {
  return oneOf<Criterion>((value) => {
    if (typeof value === "string") return plainSentence;
    if (!isRecord(value)) return describedSentence;
    const typed = fromTypedCheck(value);
    if (typed) return z.preprocess(() => typed, exactCheck);
    const ofLoading = loadSentenceOf(value);
    if (ofLoading) return z.preprocess(() => ofLoading, describedSentence);
    if ("type" in value) return describedSentence;
    return !hasCheckKind(value) && isSentence(Object.keys(value)) ? describedSentence : exactCheck;
  });
}

/** `{type: "expected_skill", value}` as a sentence, from which the loading is then checked exactly. */
function loadSentenceOf({ type, value, required, critical }: Record<string, unknown>): object | undefined {
  const kind = typeof type === "string" && /^(expected|forbidden)skill$/.exec(plainKey(type))?.[1];
  if (!kind || typeof value !== "string") return undefined;
  return {
    text: `${kind === "expected" ? "Loads" : "Does not load"} the ${value} skill`,
    required,
    critical,
  };
}

const hasSentenceKey = (keys: string[]): boolean => keys.some((key) => SENTENCE_KEYS.includes(key));
const assertion = criterion(hasSentenceKey);
// Among `checks`, a key that is not known is more likely a slip, as in `contians`.
const check = criterion(
  (keys) =>
    hasSentenceKey(keys) && keys.every((key) => [...SENTENCE_KEYS, ...BOOKKEEPING_KEYS].includes(key)),
);

/** A list of criteria, which may also be written as sentences by name: `{"tone": "Is polite"}`. */
function criteriaList(item: z.ZodType<Criterion>): z.ZodType<Criterion[]> {
  return z.preprocess((value) => {
    if (!isByName(value)) return value;
    return Object.entries(value).map(([name, each]) => {
      if (typeof each === "string" && /\s/.test(each)) return each;
      return isRecord(each) ? { name, ...each } : `${name}: ${JSON.stringify(each)}`;
    });
  }, listOf(item));
}

/** Whether an object holds several criteria by name, and is not one itself. */
export function isByName(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && !(hasCheckKind(value) || "type" in value || hasSentenceKey(Object.keys(value)));
}

function prefixed(prefix: string): z.ZodType<Criterion[]> {
  return criteriaList(assertion).transform((criteria) =>
    criteria.map((each) => {
      if (!("sentence" in each) || /^(do(es)? not|never|must not|should not)\b/i.test(each.sentence))
        return each;
      return { ...each, sentence: `${prefix}: ${each.sentence}` };
    }),
  );
}

function sentencesAfter(prefix: string): z.ZodType<Criterion[]> {
  return listOf(text.transform((item) => ({ sentence: `${prefix}: ${item}` })));
}

const CRITERIA_SCHEMAS: [Role, z.ZodType<Criterion[]>][] = [
  ["assertions", criteriaList(assertion)],
  ["checks", criteriaList(check)],
  ["includes", prefixed("The work includes")],
  ["excludes", prefixed("The work leaves out")],
  ["avoids", prefixed("The agent avoids")],
  ["failures", sentencesAfter("The run is free of this fault")],
  ["contains", listOf(scalar.transform((contains) => ({ contains })))],
  ["notContains", listOf(scalar.transform((notContains) => ({ notContains })))],
];

/** How to read a field's criteria, if it is of a kind that holds any. */
export function criteriaSchema({ role, path }: Field): z.ZodType<Criterion[]> | undefined {
  if (role === "expectedItems") return sentencesAfter(`The work meets this item of "${path.at(-1)}"`);
  return CRITERIA_SCHEMAS.find(([name]) => name === role)?.[1];
}

/** The criteria of these fields, each once. The order of an author's keys does not change theirs. */
export function readCriteria(fields: readonly Field[], parse: ParseField): Criterion[] {
  const rank = ({ role }: Field): number => CRITERIA_SCHEMAS.findIndex(([name]) => name === role);
  const criteria = fields
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap((field) => {
      const schema = criteriaSchema(field);
      return schema ? parse(schema, field) : [];
    });
  return [...new Map(criteria.map((each) => [JSON.stringify(each), each])).values()];
}
