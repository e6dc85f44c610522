import { MetierError } from "@metier/core";
import { EvalDocument, type Location } from "../cases/document.ts";
import { findCases, usualListsIn } from "../cases/lists.ts";
import { parseSuite, type SuiteOptions } from "../cases/suite.ts";
import { editCase, editItems, writtenCase } from "./edit-case.ts";
import type { CaseForm } from "./form.ts";
import { JsonText } from "./json-text.ts";
import { formsOf } from "./read.ts";

/** The text of an eval file that has no case yet. */
export function emptyEvalFile(skill: string): string {
  return `${JSON.stringify({ skill_name: skill, evals: [] }, null, 2)}\n`;
}

/** The cases of the eval file at `path`, as forms. Throws `broken-evals` if it is not JSON. */
export function readForms(bytes: Uint8Array, path: string): CaseForm[] {
  return formsOf(new EvalDocument(path, bytes));
}

/**
 * The text of an eval file once it holds just these cases. Only what differs is written, so comments and other tools'
 * fields stay. Throws `broken-evals` if the result could not be run, or would not say what the forms do.
 */
export function writeForms(
  bytes: Uint8Array,
  path: string,
  forms: readonly CaseForm[],
  options: SuiteOptions,
): string {
  const document = new EvalDocument(path, bytes);
  const before = formsOf(document);
  const json = new JsonText(document.text);
  const added = forms.filter(({ at }) => !at);
  const isLone = before[0]?.at.length === 0;
  const firstId = nextId(before.map(({ id }) => id));
  // Cases are added before any is removed, since the last one shows which list they belong in.
  if (!isLone) for (const [index, form] of added.entries()) addCase(json, path, firstId + index, form);
  if (isLone && added.length === forms.length) json.text = "[]\n";
  else editItems<CaseForm>(json, [], before, forms, (at, was, now) => editCase(json, at, was, now));
  if (isLone) for (const [index, form] of added.entries()) addCase(json, path, firstId + index, form);

  const result = Buffer.from(json.text);
  parseSuite(result, path, options);
  const [wanted, got] = [forms, readForms(result, path)].map((each) => each.map(outlineOf).sort().join());
  if (wanted !== got)
    throw new MetierError(
      "broken-evals",
      `${path}: this change does not fit the way that the file is written. Make it in the file itself.`,
    );
  const hasByteOrderMark = bytes[0] === 0xef;
  return (hasByteOrderMark ? "\uFEFF" : "") + json.text;
}

function outlineOf({ prompt, criteria, files }: CaseForm): string {
  return JSON.stringify([prompt, criteria.length, files.length]);
}

function addCase(json: JsonText, path: string, id: number, form: CaseForm): void {
  appendCase(json, path, id, writtenCase(id, form));
}

/** A number that none of these ids has. */
export function nextId(ids: readonly (string | undefined)[]): number {
  return Math.max(ids.length, ...ids.map((id) => Math.floor(Number(id)) || 0)) + 1;
}

/** Adds a case after the last one. A file that is a single case becomes a list. */
export function appendCase(json: JsonText, path: string, id: number, item: object): void {
  const document = new EvalDocument(path, Buffer.from(json.text));
  const last: Location = findCases(document).items.at(-1)?.at ?? [
    ...(usualListsIn(document.value)[0]?.at ?? []),
    0,
  ];
  if (last.length === 0) json.text = `[\n${json.text.trimEnd()}\n]\n`;
  json.set([...last.slice(0, -1), typeof last.at(-1) === "string" ? `case-${id}` : -1], item);
}
