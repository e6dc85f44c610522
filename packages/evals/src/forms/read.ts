import { inputList } from "../cases/case-files.ts";
import type { EvalDocument, Location } from "../cases/document.ts";
import { isRecord, promptText, prose, yesOrNo } from "../cases/fields.ts";
import { type Field, fieldsOf, type Role } from "../cases/keys.ts";
import { findCases } from "../cases/lists.ts";
import { idsOf } from "../cases/suite.ts";
import { criterionForms } from "./criteria.ts";
import type { CaseForm, InputForm } from "./form.ts";

/** A file's cases as forms. One that is incomplete has a form too, so that it can be mended there. */
export function formsOf(document: EvalDocument): (CaseForm & { at: Location })[] {
  const { items } = findCases(document);
  const ids = idsOf(items, document);
  const author = isRecord(document.value) ? document.value.author : undefined;
  return items.map(({ value, at }, index) => ({
    at,
    id: ids[index],
    ...formOf(fieldsOf(isRecord(value) ? value : {}), author),
  }));
}

/** The fields that hold a form's single values. */
export function singleFields(
  fields: readonly Field[],
): Partial<Record<"prompt" | "expected" | "load" | "workspace" | "author", Field>> {
  const first = (role: Role): Field | undefined => fields.find((field) => field.role === role);
  return {
    prompt: first("prompt"),
    expected: first("expected"),
    load: first("shouldLoad") ?? first("skill"),
    workspace: first("workspace"),
    author: first("author"),
  };
}

function formOf(fields: Field[], fileAuthor: unknown): CaseForm {
  const { prompt, expected, load, workspace, author } = singleFields(fields);
  const criteria = fields.map(criterionForms);
  const files = fields.map(inputForms);
  const form = {
    prompt: promptText.safeParse(prompt?.value).data ?? "",
    expected: isBlank(expected?.value) ? "" : prose.safeParse(expected?.value).data,
    criteria: criteria.flatMap((each) => each ?? []),
    files: files.flatMap((each) => each ?? []),
    load: loadOf(load),
    inRepository: workspace?.value === "repo",
    modelWritten: (author?.value ?? fileAuthor) === "model",
  };
  const shown = [
    form.prompt && prompt,
    form.expected && expected,
    form.load && load,
    form.modelWritten && author,
    workspace,
  ];
  const kept = fields
    .filter((field, index) => !(shown.includes(field) || criteria[index] || files[index]))
    .filter(({ path, value }) => value !== "" && path.join() !== "id")
    .map(({ path, value }) => ({
      name: path.join("."),
      value: typeof value === "string" ? value : JSON.stringify(value),
    }));
  return { ...form, kept };
}

function loadOf(field: Field | undefined): CaseForm["load"] {
  if (!field || (field.role === "shouldLoad" && field.value === null)) return "either";
  const flag = field.role === "shouldLoad" ? yesOrNo.safeParse(field.value).data : undefined;
  return flag === undefined ? undefined : flag ? "must" : "must-not";
}

function inputForms({ role, path, value }: Field): InputForm[] | undefined {
  if (role !== "files") return undefined;
  return inputList.safeParse(value).data?.map((input, index) => ({
    at: [...path, index],
    ...(typeof input === "string" ? { path: input } : input),
  }));
}

/** Whether a field is missing, or left empty. */
function isBlank(value: unknown): boolean {
  return (
    value === undefined || value === null || value === "" || (Array.isArray(value) && value.length === 0)
  );
}
