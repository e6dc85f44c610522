import type { SkillMetadata } from "../skill.ts";
import type { Fields } from "./frontmatter.ts";
import { TYPED_KEYS } from "./keys.ts";
import { type Report, UnloadableError } from "./problem.ts";
import { summaryOf } from "./summary.ts";
import { isRecord } from "./yaml.ts";

/** Parses the fields that Metier uses. An invalid one is reported, and takes its default. */
export function metadataOf(fields: Fields, body: string, report: Report): SkillMetadata {
  const read = <T>(key: string, convert: (value: unknown) => T | undefined, form: string): T | undefined => {
    const field = fields.get(key);
    if (!field || field.value === null || field.value === "") return undefined;
    const value = convert(field.value);
    if (value === undefined)
      report("warning", "bad-field", field.line, `"${key}" was ignored. Write it as ${form}.`);
    return value;
  };
  const nested = fields.get("metadata")?.value;
  const name = read("name", textOf, "one line of text");
  const title = read("title", textOf, "text");
  const argumentHint = read("argument-hint", textOf, "text");
  // An object that opens with a spread and then grows gets a hidden class of its own: a kilobyte a skill.
  return {
    description: read("description", textOf, "text") || fallbackDescription(title, body, fields, report),
    ...(name && { name }),
    ...(title && { title }),
    tags:
      read("tags", tagsOf, "a list of words") ?? (isRecord(nested) ? tagsOf(nested.tags) : undefined) ?? [],
    modelInvocable: !read("disable-model-invocation", flagOf, "true or false"),
    userInvocable: read("user-invocable", flagOf, "true or false") ?? true,
    allowedTools: read("allowed-tools", toolsOf, "tool names with spaces between them") ?? [],
    ...(argumentHint && { argumentHint }),
    arguments: read("arguments", argumentsOf, "a list of names") ?? [],
    extra: Object.fromEntries(
      [...fields].flatMap(([key, { value }]) => (TYPED_KEYS.has(key) ? [] : [[key, value]])),
    ),
  };
}

function fallbackDescription(
  title: string | undefined,
  body: string,
  fields: Fields,
  report: Report,
): string {
  const line = fields.get("description")?.line ?? 1;
  const remedy = "Add a description to the frontmatter that says what the skill does and when to use it.";
  const description = title || summaryOf(body);
  if (!description)
    throw new UnloadableError("empty", line, `The skill has no description and no text. ${remedy}`);
  const source = title ? "title" : "first paragraph";
  report(
    "warning",
    "no-description",
    line,
    `The skill has no description, so its ${source} stands in. ${remedy}`,
  );
  return description;
}

function textOf(value: unknown): string | undefined {
  return typeof value === "object" || value === undefined ? undefined : String(value).trim();
}

function flagOf(value: unknown): boolean | undefined {
  const word = textOf(value) ?? "";
  if (/^(?:true|yes|y|on|1)$/i.test(word)) return true;
  return /^(?:false|no|n|off|0)$/i.test(word) ? false : undefined;
}

/** The items of a YAML list, or of a text that `split` takes apart. */
function listOf(value: unknown, split: (text: string) => string[]): string[] | undefined {
  const text = textOf(value)?.replace(/^\[|^(?:- )/, "");
  const parts =
    text === undefined ? value : split(String(value).startsWith("[") ? text.replace(/\]$/, "") : text);
  if (!Array.isArray(parts)) return undefined;
  const items = parts.filter((part) => part !== null).map(textOf);
  if (!items.every((item) => item !== undefined)) return undefined;
  return [...new Set(items.map((item) => item.replace(/^(["'])(.*)\1$/, "$2")))].filter(Boolean);
}

function tagsOf(value: unknown): string[] | undefined {
  return listOf(value, (text) => text.split(/[,;，、\n]/.test(text) ? /[,;，、\n]/ : /\s/));
}

/** Spaces and commas separate tools, except in brackets: `Bash(git add:*), Read`. */
function toolsOf(value: unknown): string[] | undefined {
  return listOf(value, (text) => {
    const tools = [""];
    let depth = 0;
    for (const character of text) {
      if (character === "(") depth += 1;
      if (character === ")" && depth > 0) depth -= 1;
      if (depth === 0 && /[\s,]/.test(character)) tools.push("");
      else tools[tools.length - 1] += character;
    }
    return tools;
  });
}

function argumentsOf(value: unknown): string[] | undefined {
  const names = Array.isArray(value)
    ? value.map((item) => (isRecord(item) ? (item.name ?? item) : item))
    : value;
  return listOf(isRecord(names) ? Object.keys(names) : names, (text) => text.split(/[\s,]/));
}
