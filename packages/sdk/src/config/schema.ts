import { resolve } from "node:path";
import { messageOf, parseGrants } from "@metier/core";
import { withHome } from "@metier/library";
import { APIS, EFFORTS } from "@metier/providers";
import * as z from "zod";
import type { SettingsLayer } from "./settings.ts";

const FORMAT = 1;
const SWITCHES: Record<string, boolean> = {
  true: true,
  yes: true,
  on: true,
  false: false,
  no: false,
  off: false,
};

/** Where a file's relative paths start, and what `~` means. */
export interface PathBase {
  folder: string;
  home: string;
}

/** Every scalar arrives as the text that was typed, so that `model: 4.10` or `007` is never taken for a number. */
export function layerSchema({ folder, home }: PathBase): z.ZodType<SettingsLayer> {
  const text = z
    .string("must be text")
    .trim()
    .min(1, "must not be empty")
    .regex(/^(?![“”‘’„«])/, "starts with a curly quotation mark; use a straight one, or none");
  const path = text.transform((given) => resolve(folder, withHome(given, home)));
  const url = text.pipe(
    z.url({ protocol: /^https?$/, error: "must be an address that starts with http:// or https://" }),
  );
  const variable = text.regex(/^[A-Za-z_]\w*$/, "must be the name of an environment variable, not its value");
  const word = text.refine((given) => !/[,\s]/.test(given), "has a comma or a space; write a list as [a, b]");
  const rules = (item: z.ZodType<string>) =>
    list(item).transform((given, context) => {
      try {
        return parseGrants(given);
      } catch (error) {
        context.addIssue({ code: "custom", message: `is wrong: ${messageOf(error)}` });
        return z.NEVER;
      }
    });
  const notPath = text.refine(
    (given) => !/^(?:[.~*]|[^(]*\/)/.test(given),
    "has a bare path; write read_file(<path>) or edit_file(<path>)",
  );
  const strings = z.record(z.string(), z.string("must be text"), "must hold names and their values");

  const provider = section({
    baseUrl: url,
    apiKeyEnv: variable,
    contextWindow: count(256),
    timeout: count(1),
    api: choice(...APIS),
    headers: z.record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), text, {
      error: ({ code }) =>
        code === "invalid_key" ? "is not a header's name" : 'must hold headers, each as "name: value"',
    }),
  });
  const server = section({
    type: z.preprocess(
      (given) => (/^streamable_?http$/i.test(String(given)) ? "streamable-http" : given),
      choice("stdio", "http", "streamable-http", "sse"),
    ),
    command: text,
    args: z.array(z.string("must be text"), "must be a list, as in [a, b]"),
    env: strings,
    cwd: path,
    // It may hold variables, so it is checked once they are filled.
    url: text,
    headers: strings,
    safeTools: list(word),
    timeout: count(1),
    disabled: flag(),
  }).refine((given) => !given.command !== !given.url, "needs either a command or a url");
  const agent = section({
    command: words(text),
    skills: text.regex(/^(?![/~])(?!.*\.\.)/, "must be a folder inside the project, such as .agents/skills"),
    output: choice("text", "pi", "opencode"),
    modelFlag: text,
    noTools: words(z.string("must be text")),
    state: list(path),
  }).transform(({ command, skills, ...rest }, context) => {
    if (command?.length && skills) return { command, skills, ...rest };
    context.addIssue({ code: "custom", message: "needs a command, and the folder where it finds skills" });
    return z.NEVER;
  });

  return section({
    version: count(1).refine(
      (version) => version <= FORMAT,
      "is of a newer Metier; upgrade to read this file",
    ),
    model: text,
    contextWindow: count(256),
    reasoning: z.preprocess(
      (given) => (SWITCHES[String(given).toLowerCase()] === false ? "none" : given),
      choice(...EFFORTS),
    ),
    providers: z.record(z.string(), provider, "must hold providers by name"),
    maxSteps: count(1),
    approval: section({
      mode: choice("ask", "auto"),
      edits: choice("allow", "ask"),
      allow: rules(text),
      deny: rules(notPath),
      classifierModel: text,
    }),
    sandbox: section({ writable: list(path), network: flag(), env: list(variable) }),
    skills: section({
      dirs: list(path),
      bundled: flag(),
      disabled: list(word),
      pinned: list(word),
      catalogBudget: count(200),
      topK: count(0),
      placement: choice("system", "tool"),
      locations: flag(),
      router: flag(),
      pageSize: count(500),
    }),
    verify: section({
      graderModel: text,
      repeats: count(1),
      concurrency: count(1),
      maxTokens: count(1),
      timeout: count(1),
      agents: z.record(z.string(), agent, "must hold agents by name"),
    }),
    agentLogs: flag(),
    otherAgents: flag(),
    mcpJson: flag(),
    learning: choice("off", "auto"),
    memory: section({ threshold: count(1) }),
    mcpServers: z.record(z.string(), server, "must hold servers by name"),
  }).transform(({ version: _, ...layer }) => layer);
}

/** A whole number, as in 128000, 128,000 or 128_000. */
export function count(least: number): z.ZodType<number> {
  const error = `must be a whole number, at least ${least}`;
  return z
    .string(error)
    .trim()
    .regex(/^(?:\d{1,12}|\d{1,3}(?:[,_]\d{3}){1,3})$/, error)
    .transform((digits) => Number(digits.replace(/[,_]/g, "")))
    .refine((value) => value >= least, error);
}

function section<Shape extends z.ZodRawShape>(shape: Shape) {
  const keys = Object.keys(shape).join(", ");
  return z
    .strictObject(shape, {
      error: ({ code }) =>
        code === "unrecognized_keys"
          ? `is not a setting. The settings here are: ${keys}`
          : `must hold settings, each as "name: value" on a line of its own (${keys})`,
    })
    .partial();
}

function choice<const Word extends string>(...words: Word[]): z.ZodType<Word> {
  const error = `must be ${words.join(" or ")}`;
  return z.string(error).trim().toLowerCase().pipe(z.enum(words, error));
}

export function flag(): z.ZodType<boolean> {
  return z.preprocess((given) => SWITCHES[String(given).toLowerCase()], z.boolean("must be true or false"));
}

/** A command line: a list, or text that is split at spaces outside quotation marks. No shell reads it. */
function words(word: z.ZodType<string>): z.ZodType<string[]> {
  const split = (line: string): string[] =>
    (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((each) => each.replace(/(["'])(.*?)\1/gs, "$2"));
  return z.preprocess((given) => (typeof given === "string" ? split(given) : given), z.array(word));
}

function list<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess((given) => [given].flat(), z.array(item));
}
