import type * as z from "zod";
import { plainKey } from "./document.ts";
import { isRecord, yesOrNo } from "./fields.ts";

/** The keys that authors give a prompt, as `plainKey` spells them. Of several in one case, the first here is the prompt. */
const PROMPT_KEYS = [
  ...["prompt", "query", "question", "userprompt", "userquery", "userinput", "usermessage", "userrequest"],
  ...["inputprompt", "testprompt", "task", "input", "request", "instruction", "message", "user"],
  ...["messages", "conversation", "turns", "scenario", "given"],
];

/** What each other key of a case means, by its `plainKey`. */
const ROLES = {
  expected:
    /^(expected(output|answer|result|response|outcome)?(summary|description)?|groundtruth|(reference|ideal|golden)(answer|output|response)|answer|ideal)$/,
  assertions:
    /^(assert(ion)?s?|expect(ation)?s?|(expected|mandatory|required|key)?behaviou?rs?|expected(outputs|outcomes|results|elements)|(success|pass|acceptance|grading|eval|evaluation)?criteria|(grading)?rubrics?|checklist|graders|requirements|must|should|(executable|deterministic|automated|programmatic|qualitative|quantitative|semantic|structural|quality|content|output|llm)(assertions|checks|criteria|expectations))$/,
  checks: /^checks?$/,
  avoids:
    /^((must|should)(not(do)?|avoid)|(forbidden|prohibited|avoid|unexpected)(behaviou?rs?|actions)?|antipatterns)$/,
  failures: /^fail(ures?|s)?(conditions?|criteria|modes?|signals|if)?$/,
  includes: /^((must|should)(include|mention|have)|(expected|required)(keywords|topics|sections))$/,
  excludes: /^((must|should)not(include|mention|have)|forbidden(keywords|phrases|terms))$/,
  contains: /^(must|should|expect|expected|output|expectedoutput)?contains?$/,
  notContains: /^(must|should|expect|expected|output|expectedoutput)?notcontains?$/,
  shouldLoad:
    /^((should|expect|expected)(trigger|triggered|activate|activation|load|invoke|fire)(skill)?|trigger)$/,
  shouldNotLoad: /^(should|must)not(trigger|activate|load|invoke|fire)(skills?)?$/,
  skill: /^expect(ed)?skills?$/,
  scripts: /^expect(ed)?scripts?$/,
  files: /^(input|context|fixture)?files$/,
  fixture: /^fixtures?(dir|directory|path|file)?$/,
  workspace: /^workspace$/,
  category: /^category$/,
  author: /^author$/,
  label:
    /^(\$.*|(eval|case|test)?(id|name)|title|description|notes?|comment|tags|rationale|trap|type|kind|difficulty|priority|skills?|skillname)$/,
};

/** What a key of a case is for. `expectedItems` is a list of the author's own naming, such as `expected_findings`. */
export type Role = keyof typeof ROLES | "prompt" | "expectedItems";

/** One key of a case. `path` leads to it from the case, as the author spelled it. */
export interface Field {
  role: Role | undefined;
  path: string[];
  value: unknown;
}

/** Checks a field's value, and throws an error that names its line. */
export type ParseField = <T>(schema: z.ZodType<T>, field: Field) => T;

const CRITERION_KEYS = [
  "criterion",
  "criteria",
  "assertion",
  "check",
  "rubric",
  "pattern",
  "regex",
  "contains",
];
// The grader is not shown which skills were loaded.
const EXPECTED_ITEMS = /^expected(?!.*(skill|trigger|activat|rout|reference))/;
const GROUP_KEYS = /^(expect(ed|ations?)?|assert(ions)?|checks|grading|execution|inputs?|vars)$/;

/** A case's fields. Those that it groups in an object, as in `"expected": {"contains": …}`, count as its own. */
export function fieldsOf(item: Record<string, unknown>): Field[] {
  const fields = Object.entries(item).flatMap(([key, value]) => ungroup(key, value));
  const rankOf = ({ path, value }: Field): number =>
    value === null || value === "" ? -1 : PROMPT_KEYS.indexOf(plainKey(path.at(-1) ?? ""));
  const [prompt] = fields.filter((field) => rankOf(field) >= 0).sort((a, b) => rankOf(a) - rankOf(b));
  const hasCriteria = fields.some(({ role }) => role === "assertions" || role === "checks");
  const mustLoad = fields.some(({ role, value }) => role === "shouldLoad" && value === true);
  return fields.map((field) => {
    const key = plainKey(field.path.at(-1) ?? "");
    if (field === prompt) return { ...field, role: "prompt" };
    // In a file that several skills share, `skill` says which of them must load.
    if (mustLoad && key === "skill" && typeof field.value === "string") return { ...field, role: "skill" };
    if (hasCriteria || field.role) return field;
    if (isCriteriaList(field.value)) return { ...field, role: "assertions" };
    return EXPECTED_ITEMS.test(key) && Array.isArray(field.value) && isText(field.value)
      ? { ...field, role: "expectedItems" }
      : field;
  });
}

/** The criteria that a file states once for all its cases, as in `common_assertions`. */
export function sharedFieldsOf(header: Record<string, unknown>): Field[] {
  return Object.entries(header).flatMap(([key, value]) => {
    const role = roleOf(/^(?:common|shared|global)(.+)/.exec(plainKey(key))?.[1] ?? "", value);
    return role === "assertions" || role === "checks" ? { role, path: [key], value } : [];
  });
}

/** Whether a value is text that is not blank, or a list of such. */
function isText(value: unknown): boolean {
  return [value].flat().every((each) => typeof each === "string" && each.trim() !== "");
}

/** Whether a list under a key of an author's own, such as `scorers`, holds criteria. */
function isCriteriaList(value: unknown): boolean {
  const isCriterion = (item: unknown): boolean => isRecord(item) && CRITERION_KEYS.some((key) => key in item);
  return Array.isArray(value) && value.length > 0 && value.every(isCriterion);
}

/** Whether a value is an object with a prompt: a case or a trigger query. */
export function hasPrompt(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && fieldsOf(value).some(({ role }) => role === "prompt");
}

function ungroup(key: string, value: unknown): Field[] {
  const whole = { role: roleOf(key, value), path: [key], value };
  if (!isRecord(value)) return [whole];
  const inner = Object.entries(value).map(
    ([name, each]): Field => ({
      role: name === "path" && roleOf(key, each) === "fixture" ? "fixture" : roleOf(name, each),
      path: [key, name],
      value: each,
    }),
  );
  if (ROLES.fixture.test(plainKey(key)) && typeof value.path === "string") return inner;
  const isAboutLoading = ({ role }: Field): boolean =>
    role === "shouldLoad" || role === "shouldNotLoad" || role === "skill";
  // Another tool's own section is read only for what it says of loading.
  if (!GROUP_KEYS.test(plainKey(key))) return [whole, ...inner.filter(isAboutLoading)];
  const isGroup = whole.role
    ? inner.some((field) => isAboutLoading(field) || (field.role && Array.isArray(field.value)))
    : inner.some(({ role, path }) => role === "assertions" || PROMPT_KEYS.includes(plainKey(path[1] ?? "")));
  return isGroup ? inner : [whole];
}

function roleOf(key: string, value: unknown): Role | undefined {
  if (key.startsWith("_")) return "label";
  const plain = plainKey(key);
  const role = ROLE_NAMES.find((name) => ROLES[name].test(plain));
  // These keys may also hold a flag, or another tool's settings.
  if ((role === "failures" || role === "fixture") && !isText(value)) return undefined;
  const isName = typeof value === "string" && !yesOrNo.safeParse(value).success;
  return plain === "expectedactivation" && isName ? "skill" : role;
}

const ROLE_NAMES = Object.keys(ROLES).filter((name): name is keyof typeof ROLES => name in ROLES);

/** Whether a field holds anything. */
export function isGiven({ value }: Field): boolean {
  return value !== null && value !== "" && !(Array.isArray(value) && value.length === 0);
}
