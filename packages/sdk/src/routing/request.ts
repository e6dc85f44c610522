import { clipMiddle, type ModelRequest, withoutReasoning } from "@metier/core";
import { catalogLine, type Skill } from "@metier/skills";
import { NONE, routerPrompt, routerQuestion } from "./router.prompt.ts";

const DESCRIPTION_LENGTH = 250;
const MESSAGE_LENGTH = 1_500;
// The answer takes ten. The rest is for a model that reasons first.
const MAX_OUTPUT_TOKENS = 1_024;

/** The skills that the router may choose from. */
export interface Candidates {
  skills: readonly Skill[];
  /** The one of them that search speaks clearly for, if any. */
  match?: Skill;
}

/** A request with no tools, for the name of one candidate or "none". */
export function routerRequest(message: string, { skills, match }: Candidates): ModelRequest {
  const names = new Set(skills.map(({ id }) => id)).add(NONE);
  const content = routerQuestion(clipMiddle(message, MESSAGE_LENGTH), match?.id);
  return {
    system: routerPrompt(skills.map((skill) => catalogLine(skill, {}, DESCRIPTION_LENGTH))),
    messages: [{ role: "user", content }],
    tools: [],
    maxOutputTokens: MAX_OUTPUT_TOKENS,
    temperature: 0,
    replySchema: {
      type: "object",
      properties: { skill: { type: "string", enum: [...names] } },
      required: ["skill"],
      additionalProperties: false,
    },
  };
}

/**
 * The candidate that a reply names, or nothing for "none". Throws on any other reply.
 * Where a server ignores the schema, the JSON may come in a code fence, or the name alone.
 */
export function parseChoice(reply: string, skills: readonly Skill[]): Skill | undefined {
  const text = withoutReasoning(reply);
  const written = /"skill"\s*:\s*"([^"]*)"/.exec(text)?.[1] ?? text;
  const name = written.replace(/^[\s"'`*]+|[\s"'`*.]+$/g, "").toLowerCase();
  if (name === NONE) return undefined;
  const skill = skills.find(({ id }) => id.toLowerCase() === name);
  if (!skill) throw new Error(`The reply names no skill: ${JSON.stringify(text.trim().slice(0, 80))}.`);
  return skill;
}
