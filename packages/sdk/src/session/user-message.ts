import type { Attachment, Message, UserMessage } from "@metier/core";
import type { Indexing, Skill } from "@metier/skills";
import { taskFor } from "../disclosure/disclosure.prompt.ts";
import { isInContext, noteLoad, type Reader, readPage, type SkillEvent } from "../disclosure/load.ts";
import { matchesFor } from "../disclosure/offer.ts";
import { parseSlash } from "../disclosure/slash.ts";

/** What a turn's message is made from. */
interface Turn {
  reader: Reader;
  /** The context so far. */
  messages: readonly Message[];
  /** Whether the host has this built-in tool offered. */
  wants(tool: string): boolean;
  indexing: Indexing;
}

/** What the user typed, with the skill that it names or else the best matches for it. */
export async function userMessage(text: string, turn: Turn): Promise<Required<UserMessage>> {
  const slash = parseSlash(text, turn.reader.library);
  if (slash) {
    const attachments = await attachSkill(turn, slash.skill, "user", slash.task);
    return { role: "user", content: slash.task || taskFor(slash.skill.id), attachments };
  }
  const attachments = await matchesFor(turn.reader, text, turn.wants, turn.indexing);
  return { role: "user", content: text, attachments };
}

async function attachSkill(
  { reader, messages }: Turn,
  skill: Skill,
  by: SkillEvent["by"],
  task?: string,
): Promise<Attachment[]> {
  const page = readPage(reader, skill, { arguments: task });
  await noteLoad(reader, page, by);
  return isInContext(page, messages) ? [] : [{ text: page.text, retained: page.retained }];
}
