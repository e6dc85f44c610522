import { inputList } from "../cases/case-files.ts";
import type { Location } from "../cases/document.ts";
import { isRecord } from "../cases/fields.ts";
import { type Field, fieldsOf, type Role } from "../cases/keys.ts";
import { editCriterion, writtenCriterion } from "./criteria.ts";
import type { CaseForm, InputForm } from "./form.ts";
import type { JsonText } from "./json-text.ts";
import { singleFields } from "./read.ts";

const LOADS = { either: undefined, must: true, "must-not": false };
/** The keys for a list that a case lacks. The later ones serve where the first holds something else. */
const NEW_LISTS = {
  assertions: ["assertions", "criteria", "requirements"],
  checks: ["checks", "check"],
  files: ["files", "input_files"],
} satisfies Partial<Record<Role, string[]>>;

/** Writes what differs between two forms of the case at `at`, under the keys that its author chose. */
export function editCase(json: JsonText, at: Location, was: CaseForm, now: CaseForm): void {
  editValues(json, at, was, now);
  editItems(json, at, was.criteria, now.criteria, (place, old, edited) =>
    editCriterion(json, place, old, edited),
  );
  for (const criterion of now.criteria.filter((each) => !each.at))
    append(json, at, criterion.kind === "assertion" ? "assertions" : "checks", writtenCriterion(criterion));

  if (JSON.stringify(was.files.map(writtenInput)) === JSON.stringify(now.files.map(writtenInput))) return;
  for (const { role, path, value } of fieldsAt(json, at))
    if (role === "files" && value && !Array.isArray(value))
      json.set(
        [...at, ...path],
        isRecord(value) && ("path" in value || "name" in value) ? [value] : inputList.parse(value),
      );
  editItems(json, at, was.files, now.files, (place, old, edited) => editInput(json, place, old, edited));
  for (const input of now.files.filter((each) => !each.at)) append(json, at, "files", writtenInput(input));
}

function editValues(json: JsonText, at: Location, was: CaseForm, now: CaseForm): void {
  const fields = singleFields(fieldsAt(json, at));
  const put = (field: Field | undefined, key: string, value: unknown): void =>
    json.set([...at, ...(field?.path ?? [key])], value);
  if (now.prompt !== was.prompt) editText(json, [...at, ...(fields.prompt?.path ?? ["prompt"])], now.prompt);
  if (was.expected !== undefined && now.expected !== undefined && now.expected !== was.expected)
    editText(json, [...at, ...(fields.expected?.path ?? ["expected_output"])], now.expected);
  if (was.load && now.load && now.load !== was.load) put(fields.load, "should_trigger", LOADS[now.load]);
  if (now.inRepository !== was.inRepository)
    put(fields.workspace, "workspace", now.inRepository ? "repo" : undefined);
  if (now.modelWritten !== was.modelWritten) {
    const person = at.length > 0 && json.get(["author"]) === "model" ? "user" : undefined;
    put(fields.author, "author", now.modelWritten ? "model" : person);
  }
}

/** Text keeps its form: a string, a list of lines, or a conversation of one message. */
function editText(json: JsonText, at: Location, text: string): void {
  const value = json.get(at);
  if (!Array.isArray(value)) json.set(at, text);
  else if (value.length === 1 && isRecord(value[0])) json.set([...at, 0, "content"], text);
  else json.set(at, text.split("\n"));
}

/** Edits or removes each item that was there, from the last, so that no removal moves one that is yet to come. */
export function editItems<Item extends { at?: Location }>(
  json: JsonText,
  parent: Location,
  was: readonly Item[],
  now: readonly Item[],
  edit: (at: Location, was: Item, now: Item) => void,
): void {
  const byPlace = new Map(now.map((item) => [JSON.stringify(item.at), item]));
  for (const old of was.toReversed()) {
    const [at, edited] = [[...parent, ...(old.at ?? [])], byPlace.get(JSON.stringify(old.at))];
    if (!edited) json.set(at, undefined);
    else if (JSON.stringify(edited) !== JSON.stringify(old)) edit(at, old, edited);
  }
}

function editInput(json: JsonText, at: Location, was: InputForm, now: InputForm): void {
  const value = json.get(at);
  if (!isRecord(value)) {
    json.set(at, writtenInput(now));
    return;
  }
  const keyOf = (...keys: [string, ...string[]]): string => keys.find((key) => key in value) ?? keys[0];
  if (now.path !== was.path) json.set([...at, keyOf("path", "name", "filename")], now.path);
  if (now.content !== was.content) json.set([...at, keyOf("content", "contents")], now.content);
}

function append(json: JsonText, at: Location, role: keyof typeof NEW_LISTS, item: unknown): void {
  const list = fieldsAt(json, at).find((field) => field.role === role && Array.isArray(field.value));
  const free = NEW_LISTS[role].find((key) => !json.get([...at, key]));
  if (list) json.set([...at, ...list.path, -1], item);
  else if (free) json.set([...at, free], [item]);
}

function fieldsAt(json: JsonText, at: Location): Field[] {
  const value = json.get(at);
  return fieldsOf(isRecord(value) ? value : {});
}

function writtenInput({ path, content }: InputForm): unknown {
  return content === undefined ? path : { path, content };
}

/** A new case in Metier's own form. */
export function writtenCase(id: number, form: CaseForm): object {
  const unlessEmpty = (items: unknown[]): unknown[] | undefined => (items.length > 0 ? items : undefined);
  return {
    id,
    author: form.modelWritten ? "model" : undefined,
    prompt: form.prompt,
    expected_output: form.expected || undefined,
    files: unlessEmpty(form.files.map(writtenInput)),
    should_trigger: LOADS[form.load ?? "either"],
    workspace: form.inRepository ? "repo" : undefined,
    checks: unlessEmpty(form.criteria.filter(({ kind }) => kind !== "assertion").map(writtenCriterion)),
    assertions: unlessEmpty(form.criteria.filter(({ kind }) => kind === "assertion").map(writtenCriterion)),
  };
}
