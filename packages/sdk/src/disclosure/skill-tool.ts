import {
  defineTool,
  type Message,
  retainedIn,
  type Tool,
  type ToolPlan,
  type ToolResult,
  toolError,
} from "@metier/core";
import { unknownSkill } from "@metier/library";
import type { Skill } from "@metier/skills";
import * as z from "zod";
import { alreadyLoaded, deniedNote, RETRY_WITH_NAME, SKILL_TOOL, verdictNote } from "./disclosure.prompt.ts";
import { forkPlan, isForked, isInContext, keyOf, noteLoad, type Reader, readPage } from "./load.ts";

/** A smaller window has no room for a verdict's runs, and a model that small fills in every field that it is offered. */
const WINDOW_FOR_VERDICTS = 16_000;

const Input = z.object({
  name: z.string().describe("The skill's name"),
  page: z.int().min(1).optional().describe("Only for a skill that says it has more pages"),
  verdict: z.boolean().optional().describe("Read its verdict and failed cases instead"),
});

/** Adapts the registry to `Tool`: `skill({name, page?, verdict?})`. `catalog` goes into its description. */
export function skillTool(reader: Reader, catalog?: string): Tool {
  // Calls of one reply run together, before any of their results is in the conversation.
  const sent = new Set<string>();
  const hasVerdicts = reader.context.verdictOf && (reader.contextWindow ?? Infinity) >= WINDOW_FOR_VERDICTS;
  return defineTool({
    name: "skill",
    description: catalog ? `${SKILL_TOOL}\n${catalog}` : SKILL_TOOL,
    schema: hasVerdicts ? Input : Input.omit({ verdict: true }),
    // A page is bounded already, and must arrive whole.
    outputLimit: Infinity,
    plan({ name, page, verdict }: z.infer<typeof Input>, call) {
      const { messages } = call;
      const skill = reader.library.registry.resolve(name.trim().replace(/^\//, ""));
      if (!skill) return toolError(`${unknownSkill(name, reader.library.offered)} ${RETRY_WITH_NAME}`);
      // One that the user has loaded all the same may have further pages.
      if (reader.denied?.has(skill) && !retainedIn(messages).has(keyOf(skill.id)))
        return toolError(deniedNote(skill.id));
      if (verdict) return verdictPlan(reader, skill);
      const refused = refusal(reader, skill, messages);
      if (refused) return refused;
      const loaded = readPage(reader, skill, {
        page,
        arguments: retainedIn(messages).get(keyOf(skill.id))?.retained.input,
      });
      if (isForked(reader, skill)) return forkPlan(reader, loaded, "model", call);
      return {
        preview: { summary: `skill ${skill.id}` },
        async run() {
          if (sent.has(loaded.retained.digest)) return { content: alreadyLoaded(skill.id) };
          sent.add(loaded.retained.digest);
          if (isInContext(loaded, messages))
            return {
              content: needsRepeating(reader, loaded.text, messages) ? loaded.text : alreadyLoaded(skill.id),
            };
          await noteLoad(reader, loaded, "model");
          return { content: loaded.text, retained: loaded.retained };
        },
      };
    },
  });
}

function verdictPlan({ context }: Reader, skill: Skill): ToolPlan {
  return {
    preview: { summary: `verdict of ${skill.id}` },
    run: async () => ({ content: verdictNote(skill.id, await context.verdictOf?.(skill)) }),
  };
}

/** A small model asks for a skill that came with the message, and cannot follow a pointer back to it. So it gets one copy. */
function needsRepeating({ context }: Reader, text: string, messages: readonly Message[]): boolean {
  const isCopy = ({ role, content }: Message): boolean => role === "tool" && content === text;
  return context.settings.skills.router === true && !messages.some(isCopy);
}

function refusal({ library }: Reader, skill: Skill, messages: readonly Message[]): ToolResult | undefined {
  if (!library.isEnabled(skill)) return toolError(`The user has disabled the skill ${skill.id}.`);
  if (library.offered.includes(skill)) return undefined;
  // Once the user has loaded such a skill, its further pages and its members are the model's to read.
  const loaded = retainedIn(messages);
  if (
    loaded.has(keyOf(skill.id)) ||
    (skill.modelInvocable && skill.parent && loaded.has(keyOf(skill.parent)))
  )
    return undefined;
  return toolError(`Only the user can load the skill ${skill.id}, by typing /${skill.id}.`);
}
