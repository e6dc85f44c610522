import type { MetierError } from "@metier/core";
import * as z from "zod";
import type { Check, EvalCase } from "./case.ts";
import {
  clashingPath,
  fixturesIn,
  inputList,
  isSkillText,
  readInputs,
  unreachableFile,
} from "./case-files.ts";
import { type Criterion, readCriteria } from "./criteria.ts";
import type { EvalDocument, Location } from "./document.ts";
import { isRecord, listOf, ONE_MESSAGE, promptText, prose, scalar, text } from "./fields.ts";
import type { InputReader } from "./inputs.ts";
import { type Field, fieldsOf, isGiven, type ParseField, type Role } from "./keys.ts";
import type { Located } from "./lists.ts";
import type { LoadSentence } from "./load-sentences.ts";
import { expectedLoad, isModelAnswer, namesSkills, takeLoadCheck } from "./skill-checks.ts";

const expectedText = z.preprocess(
  (value) => (prose.safeParse(value).success ? value : JSON.stringify(value)),
  prose,
);
const workspaceKind = z.enum(["empty", "repo"], 'expected "repo" or "empty".');
/** Criteria that say what a good result has. The rest only add to the expected output: doing nothing may meet them. */
const MAIN_CRITERIA: (Role | undefined)[] = ["assertions", "checks", "includes", "contains"];

/** What the cases of one file share. */
export interface CaseSource {
  document: EvalDocument;
  root: string;
  /** Set for a regression suite: the category of cases that name none. */
  category?: string;
  author: unknown;
  sharedCriteria: readonly Criterion[];
  skillNames: readonly string[];
  readSentence(sentence: string): LoadSentence | undefined;
  readInput: InputReader;
}

/** A case, and why it cannot run if it is well formed but incomplete. */
export type CaseReading = {
  /** Keys that were not used. */
  unread: string[];
} & (
  | { evalCase: EvalCase; lack?: undefined }
  | { evalCase: Pick<EvalCase, "id" | "category">; lack: MetierError }
);

/** One case's fields, with errors that name their line. */
interface Entry {
  fields: readonly Field[];
  given: readonly Field[];
  /** A regression case runs beside every skill, so it cannot ask for any to be used. */
  isRegression: boolean;
  parse: ParseField;
  all<T>(role: Role, schema: z.ZodType<T>): T[];
  problem(path: Location, message: string): MetierError;
}

/** Reads one case. A malformed one throws `broken-evals`. */
export function readCase({ value, at }: Located, id: string, source: CaseSource): CaseReading {
  if (!isRecord(value)) throw source.document.error(at, `case ${id}: expected an object in { }.`);
  const entry = entryOf(fieldsOf(value), at, id, source);
  const { fields, all, problem } = entry;
  const category = entry.isRegression ? (all("category", scalar)[0] ?? source.category) : undefined;
  const foreign = foreignKind(value, fields);
  if (foreign)
    return { evalCase: { id, category }, lack: problem(foreign.path, foreign.message), unread: [] };

  const [prompt] = all("prompt", promptText);
  if (prompt === undefined) throw problem(["prompt"], "this is missing. Add it.");
  const { unread: unreadCriteria, ...criteria } = criteriaOf(entry, source);
  const { files, workspace, missing, ...inputs } = inputsOf(entry, prompt, criteria.checks, source);
  const modelWritten = (all("author", z.unknown())[0] ?? source.author) === "model";
  const evalCase = { id, prompt, ...criteria, files, workspace, category, modelWritten };

  const unknown = [...fields.filter((field) => !field.role && field.value !== null), ...inputs.unknown].map(
    ({ path }) => `"${path.join(".")}"`,
  );
  const note = unknown.length > 0 ? ` Metier does not read ${unknown.join(", ")}.` : "";
  const { assertions, checks, scripts, load } = criteria;
  const lack =
    assertions.length + checks.length === 0 && !scripts && !load
      ? problem(["assertions"], `nothing says what a good result is. Add "assertions" or "checks".${note}`)
      : missing;
  const unread = [...unknown, ...unreadCriteria, ...inputs.unread];
  return lack ? { evalCase, lack, unread } : { evalCase, unread };
}

function entryOf(fields: Field[], at: Location, id: string, { document, category }: CaseSource): Entry {
  const given = fields.filter(isGiven);
  const parse: ParseField = (schema, field) =>
    document.parse(schema, field.value, at, `case ${id}`, field.path);
  return {
    fields,
    given,
    isRegression: category !== undefined,
    parse,
    all: (role, schema) => given.filter((field) => field.role === role).map((field) => parse(schema, field)),
    problem: (path, message) =>
      document.error(
        [...at, ...path],
        `case ${id}${path.length ? `, ${z.core.toDotPath(path)}` : ""}: ${message}`,
      ),
  };
}

type CaseCriteria = Pick<
  EvalCase,
  "expectedOutput" | "assertions" | "requiredAssertions" | "checks" | "load" | "scripts"
>;

function criteriaOf(
  { fields, given, isRegression, parse, all }: Entry,
  source: CaseSource,
): CaseCriteria & { unread: string[] } {
  const expectedOutput = all("expected", expectedText).join("\n") || undefined;
  const flag = expectedLoad(fields, source.skillNames, parse);
  const readSentence = isRegression ? () => undefined : source.readSentence;
  // What a file asks of all the skill's work is not asked of a task that is not the skill's.
  const criteria = [...readCriteria(given, parse), ...(flag === false ? [] : source.sharedCriteria)];
  const checks = criteria.flatMap((each) => ("sentence" in each ? [] : each));
  const written = criteria.filter((each) => "sentence" in each);
  const hasOwnCriteria = readCriteria(
    given.filter(({ role }) => MAIN_CRITERIA.includes(role)),
    parse,
  ).some((each) => !("sentence" in each && readSentence(each.sentence)?.isWhole));
  if (!hasOwnCriteria && expectedOutput) written.push({ sentence: expectedOutput });
  const { load, rest: assertions } = takeLoadCheck(
    written,
    isRegression && flag ? undefined : flag,
    readSentence,
  );
  const required = assertions.filter((each) => each.required).map(({ sentence }) => sentence);
  const named = all("scripts", listOf(text)).flat();
  // Where the case expects another skill, the script is that one's.
  const isOwnTask = !isRegression && (load?.expected ?? !fields.some(namesSkills));
  const scripts = isOwnTask ? named.filter((script) => !isModelAnswer(script, source.root)) : [];
  return {
    expectedOutput,
    assertions: assertions.map(({ sentence }) => sentence),
    requiredAssertions: required.length > 0 ? required : undefined,
    checks,
    load,
    scripts: scripts.length > 0 ? scripts : undefined,
    unread:
      isOwnTask && scripts.length < named.length ? ['an "expected_script" that is among the eval files'] : [],
  };
}

function inputsOf(
  { given, isRegression, parse, all, problem }: Entry,
  prompt: string,
  checks: readonly Check[],
  source: CaseSource,
): Pick<EvalCase, "files" | "workspace"> & { missing?: MetierError; unknown: Field[]; unread: string[] } {
  const { document, root } = source;
  const listed = given
    .filter(({ role }) => role === "files")
    .flatMap((field) =>
      parse(inputList, field).map((input, index) => ({ input, at: [...field.path, index] })),
    );
  const fixtures = fixturesIn(given, document.path, root);
  const offered = [...listed, ...fixtures.inputs];
  const inputs = offered.filter(({ input }) => isRegression || !isSkillText(input));
  const { files, missing } = readInputs(inputs, [prompt, JSON.stringify(checks)], source, problem);
  const [workspace = "empty"] = all("workspace", workspaceKind);
  const clash = clashingPath(files);
  if (clash) throw problem(["files"], `two inputs would land at "${clash}". Rename one.`);
  const unreachable = workspace === "repo" && isRegression ? undefined : unreachableFile(checks, files, root);
  if (unreachable) throw problem(["checks"], `a command cannot reach "${unreachable}". Add it to "files".`);
  const unread = inputs.length < offered.length ? ['the skill\'s own text among the "files"'] : [];
  return { files, workspace, missing, unknown: fixtures.unread, unread };
}

/** Why an entry is a kind of test that Metier does not run. A prompt that is merely missing is more likely a slip. */
function foreignKind(
  entry: Record<string, unknown>,
  fields: readonly Field[],
): { path: Location; message: string } | undefined {
  const prompt = fields.find(({ role }) => role === "prompt");
  if (prompt) {
    const isConversation =
      Array.isArray(prompt.value) && prompt.value.length > 1 && prompt.value.some(isRecord);
    return isConversation ? { path: prompt.path, message: ONE_MESSAGE } : undefined;
  }
  const kind = text.safeParse(entry.type ?? entry.kind).data;
  return kind
    ? {
        path: ["prompt"],
        message: `this is missing, and a test of the kind "${kind}" cannot run without one.`,
      }
    : undefined;
}
