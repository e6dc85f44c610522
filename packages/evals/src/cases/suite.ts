import { createHash } from "node:crypto";
import { basename } from "node:path";
import type { EvalCase, Suite } from "./case.ts";
import { readCriteria } from "./criteria.ts";
import { EvalDocument } from "./document.ts";
import { isRecord, scalar } from "./fields.ts";
import { inputReader } from "./inputs.ts";
import { isGiven, sharedFieldsOf } from "./keys.ts";
import { findCases, type Located, usualListsIn } from "./lists.ts";
import { loadSentenceReader } from "./load-sentences.ts";
import { type CaseSource, readCase } from "./read-case.ts";
import { nameInItems } from "./skill-checks.ts";

const MAX_CASES = 500;

/** Where an eval file's inputs are, and what its cases are for. */
export interface SuiteOptions {
  /** The skill's or project's folder. No input may lie outside it. */
  root: string;
  /** The skill's id, by which cases may speak of it. They may also use the folder's name, or the file's `skill_name`. */
  skill?: string;
  /** Gives each case a category (its own, the file's, or the file's name) and an id that names the file. */
  regression?: boolean;
}

/** Reads an eval file and its inputs. A broken one throws `broken-evals`, naming the line, case and field. */
export function readSuite(path: string, options: SuiteOptions): Suite {
  return suiteOf(EvalDocument.read(path), options);
}

/** As `readSuite`, for a file that is not yet saved at `path`. */
export function parseSuite(bytes: Uint8Array, path: string, options: SuiteOptions): Suite {
  return suiteOf(new EvalDocument(path, bytes), options);
}

function suiteOf(document: EvalDocument, options: SuiteOptions): Suite {
  const { items, passedOver } = findCases(document);
  if (items.length === 0 && usualListsIn(document.value).length === 0)
    throw document.error([], 'expected a list under "evals", of cases that each have a "prompt".');
  if (items.length > MAX_CASES) throw document.error([], `a file may hold ${MAX_CASES} cases. Use fewer.`);
  const source = sourceOf(document, items, options);
  const ids = idsOf(items, document);
  const prefix = options.regression ? `${stemOf(document)}/` : "";
  const readings = items.map((item, index) => readCase(item, ids[index] ?? "", source));
  const cases = readings.flatMap(({ evalCase, lack }) =>
    lack ? [] : { ...evalCase, id: prefix + evalCase.id },
  );
  if (cases.length === 0 && readings[0]?.lack) throw readings[0].lack;

  const skipped = readings.flatMap(({ evalCase: { id, category }, lack }) =>
    lack ? { id: prefix + id, category, reason: lack.message } : [],
  );
  const unread = [...new Set(readings.flatMap((reading) => reading.unread))];
  const warnings = [
    ...(unread.length > 0 ? [`${unread.join(", ")} in a case`] : []),
    ...passedOver.map((key) => `the cases under "${key}"`),
  ].map((what) => `${document.path}: Metier does not read ${what}.`);
  if (unread.includes('"setup"'))
    warnings.push(
      `${document.path}: a "setup" is never run, so its case may lack what it needs. Give that in "files" or the prompt.`,
    );
  return { cases, warnings, ...(skipped.length > 0 && { skipped }) };
}

function sourceOf(
  document: EvalDocument,
  items: readonly Located[],
  { root, skill, regression }: SuiteOptions,
): CaseSource {
  const header = isRecord(document.value) ? document.value : {};
  // Publishers put a prefix before a skill's name, and leave its cases as they were.
  const unprefixed = /^[^-]+-(.+-.+)$/.exec(basename(root))?.[1];
  const names = [
    unprefixed,
    skill,
    skill?.split("/").at(-1),
    basename(root),
    header.skill_name,
    header.skill,
    nameInItems(items),
  ];
  const skillNames = [...new Set(names.flatMap((name) => scalar.safeParse(name).data?.slice(0, 255) ?? []))];
  const shared = sharedFieldsOf(header).filter(isGiven);
  return {
    document,
    root,
    category: regression ? (scalar.safeParse(header.category).data ?? stemOf(document)) : undefined,
    author: header.author,
    sharedCriteria: readCriteria(shared, (schema, field) =>
      document.parse(schema, field.value, [], "every case", field.path),
    ),
    skillNames,
    readSentence: loadSentenceReader(skillNames),
    readInput: inputReader(document.path, root),
  };
}

function stemOf({ path }: EvalDocument): string {
  return basename(path).replace(/\.json$/i, "");
}

/** Each case's own id, else its key or number. Where lists count apart, an id starts with its list's number. */
export function idsOf(items: readonly Located[], document: EvalDocument): string[] {
  const own = items.map(({ value, at }, index) => {
    const given = isRecord(value) && (value.id ?? value.eval_id ?? value.name);
    const key = at.at(-1);
    return scalar.safeParse(given).data ?? (typeof key === "string" ? key : String(index + 1));
  });
  if (new Set(own).size === own.length) return own;
  const parents = items.map(({ at }) => at.slice(0, -1).join("/"));
  const lists = [...new Set(parents)];
  const ids = own.map((id, index) =>
    lists.length > 1 ? `${lists.indexOf(parents[index] ?? "") + 1}.${id}` : id,
  );
  const second = ids.findIndex((id, index) => ids.indexOf(id) < index);
  if (second < 0) return ids;
  const message = `case ${own[second]}, id: another case has this id. Give each its own.`;
  throw document.error([...(items[second]?.at ?? []), "id"], message);
}

/** Changes when a case or one of its inputs does; not when a file is only laid out anew. */
export function casesDigest(cases: readonly EvalCase[]): string {
  const hash = createHash("sha256");
  for (const { files, modelWritten: _, ...fields } of cases) {
    hash.update(
      JSON.stringify([fields, files.map(({ path, bytes, executable }) => [path, bytes.length, executable])]),
    );
    for (const { bytes } of files) hash.update(bytes);
  }
  return `sha256:${hash.digest("hex")}`;
}
