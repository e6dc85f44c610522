import { messageOf } from "@metier/core";
import * as z from "zod";
import type { Check } from "./case.ts";
import { plainKey } from "./document.ts";
import { relativePath, scalar, spelledAnyWay, text, yesOrNo } from "./fields.ts";

const KINDS = "contains, notContains, matches, notMatches or command";
const KIND_KEYS = ["contains", "notcontains", "matches", "notmatches", "regex", "command"];
const OPTION_KEYS = ["flags", "file", "path", "required", "critical", "ignorecase", "casesensitive"];
const VALUE_KEYS = ["value", "pattern", "phrase", "substring", "needle", "expected"];
const CHECK_TYPE =
  /^(?:output|response)?(?<not>(?:does|must|should)?not)?(?:must|should)?(?<anyCase>i(?=contains))?(?<kind>contains?|includes?|match(?:es)?|regex)(?<of>phrase|text|string|pattern|regex|match)?$/;

/** Keys that describe a criterion and do not change what it asks. */
export const LABEL_KEYS = ["id", "name", "weight", "points", "category", "severity", "trap", "rationale"];

const checkFields = z.looseObject({
  contains: scalar.optional(),
  notContains: scalar.optional(),
  matches: text.optional(),
  notMatches: text.optional(),
  flags: text.optional(),
  ignoreCase: yesOrNo.optional(),
  caseSensitive: yesOrNo.optional(),
  command: text.optional(),
  file: relativePath.optional(),
  required: yesOrNo.optional(),
});

/** An exact check in Metier's own form. */
export const exactCheck: z.ZodType<Check> = spelledAnyWay(checkFields, {
  regex: "matches",
  path: "file",
  critical: "required",
}).transform((fields, context) => {
  try {
    return { ...checkOf(fields), ...(fields.required && { required: true }) };
  } catch (error) {
    context.addIssue(
      `${messageOf(error)}${error instanceof SyntaxError ? ". Use JavaScript's syntax." : ""}`,
    );
    return z.NEVER;
  }
});

function checkOf(fields: z.output<typeof checkFields>): Check {
  const { contains, notContains, matches, notMatches, flags = "", command, file } = fields;
  const unknown = Object.keys(fields).find((key) => !isCheckKey(key));
  if (unknown !== undefined) throw new Error(`"${unknown}" is no check. Use ${KINDS}.`);
  if ([contains, notContains, matches, notMatches, command].filter(Boolean).length > 1)
    throw new Error(`a check has one of ${KINDS}. Split this one.`);
  const pattern = matches ?? notMatches;
  if (flags && !pattern) throw new Error('"flags" goes with "matches" only.');
  if (command && file) throw new Error('a command takes no "file". Name it in the command.');
  if (command) return { command };
  if (pattern?.includes("\b"))
    throw new Error('in JSON "\\b" is a backspace. Write "\\\\b" for a word boundary.');

  const target = file ? { file } : {};
  const ignoresCase = fields.ignoreCase ?? fields.caseSensitive === false;
  if (contains && !ignoresCase) return { contains, ...target };
  if (notContains && !ignoresCase) return { notContains, ...target };
  const source = pattern ?? escapePattern(contains ?? notContains ?? "");
  if (!source) throw new Error(`a check needs ${KINDS}, with some text.`);
  const negated = (notMatches ?? notContains) ? { negated: true } : {};
  return { ...patternOf(source, ignoresCase ? `${flags}i` : flags), ...negated, ...target };
}

// Python's leading `(?i)` is common in eval files, and JavaScript has no such form.
function patternOf(pattern: string, given: string): { matches: string; flags?: string } {
  const [prefix = "", inline = ""] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const matches = pattern.slice(prefix.length);
  const { flags } = new RegExp(matches, [...new Set(given + inline)].join(""));
  return flags ? { matches, flags } : { matches };
}

/** Another tool's `{type: "contains", value}` in Metier's form, unless it says more than that form can. */
export function fromTypedCheck(fields: Record<string, unknown>): Record<string, unknown> | undefined {
  const { type, ...rest } = withTermsAsPattern(fields);
  const valueKey = VALUE_KEYS.find((key) => ["string", "number"].includes(typeof rest[key]));
  if (typeof type !== "string" || !valueKey) return undefined;
  const { [valueKey]: value, ...options } = rest;
  if (!Object.keys(options).every(isCheckKey)) return undefined;
  if (plainKey(type) === "command") return { ...options, command: value };
  const { not, anyCase, kind, of } = CHECK_TYPE.exec(plainKey(type))?.groups ?? {};
  if (!kind) return undefined;
  const key = `${not ? "not" : ""}${/match|regex|pattern/.test(kind + of) ? "matches" : "contains"}`;
  return { ...options, ...(anyCase && { ignoreCase: true }), [key]: value };
}

/** A check on a list of terms, such as `contains_any`, as one on a pattern. Any other stays as it is. */
function withTermsAsPattern(fields: Record<string, unknown>): Record<string, unknown> {
  const key = ["terms", "values", "keywords", "value"].find((name) => Array.isArray(fields[name])) ?? "";
  const { [key]: list, ...rest } = fields;
  const terms = z.array(scalar).min(1).safeParse(list).data?.map(escapePattern);
  const type = plainKey(typeof fields.type === "string" ? fields.type : "");
  if (!terms) return fields;
  if (type === "containsany") return { ...rest, type: "matches", value: terms.join("|") };
  if (type === "containsall")
    return { ...rest, type: "matches", value: `^${terms.map((term) => `(?=[^]*${term})`).join("")}` };
  return /^(notcontains(any)?|containsnone)$/.test(type)
    ? { ...rest, type: "notMatches", value: terms.join("|") }
    : fields;
}

function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Whether a `type` names a kind of text check, such as `not_contains`. */
export function isCheckType(type: unknown): boolean {
  return typeof type === "string" && CHECK_TYPE.test(plainKey(type));
}

/** Whether an object has a key such as `contains`, which makes it an exact check. */
export function hasCheckKind(fields: Record<string, unknown>): boolean {
  return Object.keys(fields).some((key) => KIND_KEYS.includes(plainKey(key)));
}

function isCheckKey(key: string): boolean {
  return [...KIND_KEYS, ...OPTION_KEYS, ...LABEL_KEYS, "description", "text"].includes(plainKey(key));
}
