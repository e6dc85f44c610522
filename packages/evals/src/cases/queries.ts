import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { EvalDocument, type Location, plainKey } from "./document.ts";
import { isRecord, promptText, yesOrNo } from "./fields.ts";
import { fieldsOf, hasPrompt, type ParseField } from "./keys.ts";
import { childrenOf, type Located } from "./lists.ts";
import { expectedLoad, nameInItems, namesSkills } from "./skill-checks.ts";

const MAX_QUERIES = 500;
const MAX_DEPTH = 6;
const QUERY_FILE = /^(?!.*(result|report|schema))(?!\.).*(trigger|queries|activation|eval[-_]?set).*\.json$/i;
const NEGATIVE_LIST =
  /^((should|must|does)?(not|no|non)(trigger|activat|load|fire|match|invok)|negative|nearmiss)/;
const POSITIVE_LIST = /^((should|must)(trigger|activat|load|fire|match|invok)|positive)/;

/** A request, and whether it should make the model load the skill. */
export interface TriggerQuery {
  query: string;
  shouldTrigger: boolean;
}

/** Reads a file of trigger queries. A broken one throws `broken-evals`, naming the line, query and field. */
export function readQueries(path: string, options: { skill?: string } = {}): TriggerQuery[] {
  const document = EvalDocument.read(path);
  const found = queriesIn(document, options.skill);
  const unmarked = found.findIndex(({ shouldTrigger }) => shouldTrigger === undefined);
  if (unmarked >= 0)
    throw document.error(
      found[unmarked]?.at ?? [],
      `query ${unmarked + 1}, should_trigger: expected true or false.`,
    );
  if (found.length === 0) throw document.error([], `expected 1 to ${MAX_QUERIES} queries, and found 0.`);
  return marked(found);
}

/** The queries of an `evals` folder: from files named for them, else the cases of `evals.json` that say whether to load. */
export function findQueries(folder: string, options: { skill?: string } = {}): TriggerQuery[] {
  const files = queryFilesIn(folder);
  const cases = join(folder, "evals.json");
  if (files.length === 0 && existsSync(cases))
    return marked(queriesIn(EvalDocument.read(cases), options.skill));
  return files.flatMap((file) => readQueries(file, options));
}

/** The files of a folder that are named like `eval_queries.json` or `trigger-eval.json`. */
export function queryFilesIn(folder: string): string[] {
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => QUERY_FILE.test(name))
    .sort()
    .map((name) => join(folder, name));
}

type Found = { query: string; shouldTrigger: boolean | undefined; at: Location };

function queriesIn(document: EvalDocument, skill: string | undefined): Found[] {
  const header = isRecord(document.value) ? document.value : {};
  const items = itemsIn({ value: document.value, at: [] });
  const names = [skill, header.skill_name, header.skill, nameInItems(items)].filter(
    (name) => typeof name === "string",
  );
  if (items.length > MAX_QUERIES)
    throw document.error([], `expected 1 to ${MAX_QUERIES} queries, and found ${items.length}.`);
  return items.map(({ value, at }, index) => {
    const parse: ParseField = (schema, field) =>
      document.parse(schema, field.value, at, `query ${index + 1}`, field.path);
    const fields = fieldsOf(isRecord(value) ? value : { query: value });
    const prompt = fields.find(({ role }) => role === "prompt") ?? {
      role: "prompt",
      path: ["query"],
      value: undefined,
    };
    const expected = fields.find(({ role }) => role === "expected");
    const isForAnother = names.length > 0 && fields.some(namesSkills);
    const shouldTrigger =
      expectedLoad(fields, names, parse) ??
      listMeaning(at) ??
      (isForAnother ? false : typeof expected?.value === "boolean" ? parse(yesOrNo, expected) : undefined);
    return { query: parse(promptText, prompt), shouldTrigger, at };
  });
}

function itemsIn(place: Located): Located[] {
  const { value, at } = place;
  if (hasPrompt(value)) return [place];
  if (Array.isArray(value) && (value.some(hasPrompt) || listMeaning(at) !== undefined))
    return childrenOf(place);
  return at.length < MAX_DEPTH ? childrenOf(place).flatMap(itemsIn) : [];
}

/** What the key of a list, such as `should_not_trigger`, says of the queries in it. */
function listMeaning(at: Location): boolean | undefined {
  const key = plainKey(at.findLast((step) => typeof step === "string") ?? "");
  return NEGATIVE_LIST.test(key) ? false : POSITIVE_LIST.test(key) || undefined;
}

function marked(found: readonly Found[]): TriggerQuery[] {
  return found.flatMap(({ query, shouldTrigger }) =>
    shouldTrigger === undefined ? [] : { query, shouldTrigger },
  );
}
