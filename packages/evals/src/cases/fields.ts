import { posix } from "node:path";
import * as z from "zod";
import { plainKey } from "./document.ts";

/** Text that is not blank. */
export const text = z
  .string({
    error: ({ input }) => (input === undefined ? "this is missing. Add it." : "expected text in quotes."),
  })
  .refine((value) => value.trim() !== "", "this is empty. Fill it in, or remove it.");

/** Text, or a number typed without quotes. */
export const scalar = z.preprocess((value) => (typeof value === "number" ? String(value) : value), text);

/** Text, or a list of its lines. */
export const prose = z.preprocess(
  (value) =>
    Array.isArray(value) && value.every((line) => typeof line === "string") ? value.join("\n") : value,
  scalar,
);

/** A path that stays below the folder that it starts from, with either kind of slash. */
export const relativePath = text
  .transform((path) => posix.normalize(path.trim().replaceAll("\\", "/")).replace(/(?<=.)\/$/, ""))
  .refine((path) => !/^(\/|~\/|[a-z]:|\.\.(\/|$))|\0/i.test(path), {
    error: ({ input }) => `"${input}" leaves its folder. Use a relative path without "..".`,
  });

/** A list, in which a lone item may stand for a list of one. Absent means empty. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item)).default([]);
}

/** Whether a value is a JSON object. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads an object's keys in any letter case, or by `aliases`, and drops those left null or blank. */
export function spelledAnyWay<Schema extends z.ZodObject>(
  schema: Schema,
  aliases: Record<string, string> = {},
): z.ZodType<z.output<Schema>> {
  const names = new Map(Object.entries(aliases));
  for (const name of Object.keys(schema.shape)) names.set(plainKey(name), name);
  return z.preprocess((value, context) => {
    if (!isRecord(value)) {
      context.addIssue("expected an object in { }.");
      return z.NEVER;
    }
    const fields = new Map<string, unknown>();
    for (const [key, field] of Object.entries(value)) {
      const name = names.get(plainKey(key)) ?? key;
      if (field === null || field === "") continue;
      if (fields.has(name)) context.addIssue(`"${key}" gives "${name}" a second time. Keep one.`);
      fields.set(name, field);
    }
    return Object.fromEntries(fields);
  }, schema);
}

/** Picks the schema by looking at the value, so that an error is that schema's own, not a union's. */
export function oneOf<T>(choose: (value: unknown) => z.ZodType<T>): z.ZodType<T> {
  return z.unknown().transform((value, context) => {
    const parsed = choose(value).safeParse(value);
    if (parsed.success) return parsed.data;
    for (const { message, path } of parsed.error.issues) context.addIssue({ code: "custom", message, path });
    return z.NEVER;
  });
}

/** A boolean, or a word or number that stands for one. */
export const yesOrNo = z.preprocess(
  (value) => (typeof value === "boolean" || typeof value === "number" ? String(value) : value),
  z.stringbool("expected true or false."),
);

const userMessage = z.union([
  text,
  z.object({ role: z.literal("user").optional(), content: text }).transform(({ content }) => content),
]);

/** What to say of a conversation. */
export const ONE_MESSAGE = "a case has one message, the user's. Put what came before into it.";

/** What the user types: text, its lines, or a conversation of one message. */
export const promptText: z.ZodType<string> = oneOf((value) => {
  if (!Array.isArray(value) || !value.some(isRecord)) return prose;
  return z.tuple([userMessage], ONE_MESSAGE).transform(([content]) => content);
});
