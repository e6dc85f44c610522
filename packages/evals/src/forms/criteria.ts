import { LABEL_KEYS } from "../cases/checks.ts";
import { type Criterion, criteriaSchema, isByName, SENTENCE_KEYS } from "../cases/criteria.ts";
import type { Location } from "../cases/document.ts";
import { isRecord } from "../cases/fields.ts";
import type { Field } from "../cases/keys.ts";
import { childrenOf, type Located } from "../cases/lists.ts";
import type { CriterionForm, CriterionKind } from "./form.ts";
import type { JsonText } from "./json-text.ts";

const TEXT_KEYS = ["text", "contains", "notContains", "matches", "notMatches", "command"];
const OWN_KEYS = [...TEXT_KEYS, "file", "flags", "required"];

/** A field's criteria, or nothing if it holds none or cannot be read. */
export function criterionForms(field: Field): CriterionForm[] | undefined {
  const { role, path, value } = field;
  const criteria = criteriaSchema(field)?.safeParse(value).data;
  const isList = Array.isArray(value);
  const items = isList || isByName(value) ? childrenOf({ value, at: path }) : [{ value, at: path }];
  const mayBeOwn = isList && (role === "assertions" || role === "checks");
  return criteria?.map((criterion, index) => {
    const item = items[index] ?? { value, at: path };
    const form = { at: item.at, ...formOf(criterion) };
    if (mayBeOwn && isOwnForm(item.value)) return form;
    return { ...form, editable: textPlace(item, form) ? "text" : "nothing" };
  });
}

function formOf(criterion: Criterion): CriterionForm {
  const { required } = criterion;
  if ("sentence" in criterion) return { kind: "assertion", text: criterion.sentence, required };
  if ("command" in criterion) return { kind: "command", text: criterion.command, required };
  const { file } = criterion;
  if ("contains" in criterion) return { kind: "contains", text: criterion.contains, file, required };
  if ("notContains" in criterion) return { kind: "notContains", text: criterion.notContains, file, required };
  const { matches, flags, negated } = criterion;
  return { kind: negated ? "notMatches" : "matches", text: matches, flags, file, required };
}

function isOwnForm(item: unknown): boolean {
  if (!isRecord(item)) return typeof item === "string";
  const keys = Object.keys(item);
  return (
    keys.filter((key) => TEXT_KEYS.includes(key)).length === 1 &&
    keys.every((key) => OWN_KEYS.includes(key) || LABEL_KEYS.includes(key))
  );
}

/** Where another tool's criterion has its text, and what the reader puts before and after that. */
function textPlace(
  item: Located,
  { kind, text }: CriterionForm,
): { at: Location; before: string; after: string } | undefined {
  const leaves = isRecord(item.value) ? childrenOf(item).filter(({ at }) => at.at(-1) !== "type") : [item];
  const whole = leaves.findLast(({ value }) => value === text);
  if (whole || kind !== "assertion") return whole && { at: whole.at, before: "", after: "" };
  const named = SENTENCE_KEYS.flatMap((key) => leaves.filter(({ at }) => at.at(-1) === key));
  const { value, at } = (isRecord(item.value) ? named[0] : item) ?? {};
  const start = typeof value === "string" && value ? text.indexOf(value) : -1;
  if (!at || start < 0) return undefined;
  return { at, before: text.slice(0, start), after: text.slice(start + String(value).length) };
}

/** Changes the criterion at `at`, and leaves its other keys alone. */
export function editCriterion(json: JsonText, at: Location, was: CriterionForm, now: CriterionForm): void {
  const value = json.get(at);
  if (was.editable) {
    const place = now.text !== was.text && textPlace({ value, at }, was);
    if (!place) return;
    const start = now.text.startsWith(place.before) ? place.before.length : 0;
    const end = now.text.length - (now.text.endsWith(place.after) ? place.after.length : 0);
    json.set(place.at, now.text.slice(start, end));
    return;
  }
  if (JSON.stringify(keysOf(was)) === JSON.stringify(keysOf(now))) return;
  if (!isRecord(value)) json.set(at, writtenCriterion(now));
  else for (const key of OWN_KEYS) json.set([...at, key], keysOf(now)[key]);
}

/** A criterion in Metier's own form. */
export function writtenCriterion(form: CriterionForm): unknown {
  return form.kind === "assertion" && !form.required ? form.text : keysOf(form);
}

function keysOf({ kind, text, file, flags, required }: CriterionForm): Record<string, unknown> {
  const given = (value: string | undefined, ...kinds: CriterionKind[]): string | undefined =>
    (kinds.includes(kind) && value?.trim()) || undefined;
  return {
    [kind === "assertion" ? "text" : kind]: text,
    file: given(file, "contains", "notContains", "matches", "notMatches"),
    flags: given(flags, "matches", "notMatches"),
    required: required || undefined,
  };
}
