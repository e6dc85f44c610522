import { type Attachment, type Message, messageOf, retainedIn, type UserMessage } from "@metier/core";
import type { Indexing, Skill } from "@metier/skills";
import { ATTACHED_BY_ROUTER, ATTACHED_BY_USER, taskFor } from "../disclosure/disclosure.prompt.ts";
import { isInContext, keyOf, noteLoad, type Reader, readPage } from "../disclosure/load.ts";
import { matchesFor } from "../disclosure/offer.ts";
import { parseSlash } from "../disclosure/slash.ts";
import type { Router } from "../routing/router.ts";
import type { SessionContext } from "./context.ts";
import { environmentUpdate } from "./environment.ts";

/** What a turn's message is made from. */
interface Turn extends Omit<Router, "skills" | "search">, Pick<Indexing, "onProgress"> {
  reader: Reader & { context: SessionContext };
  /** The context so far. */
  messages: readonly Message[];
  /** Whether the host has this built-in tool offered. */
  wants(tool: string): boolean;
}

/** What the user typed, with the skill that it names, else the one that the router chooses, else the best matches. */
export async function userMessage(text: string, turn: Turn): Promise<UserMessage> {
  const { reader, messages, wants, signal, onProgress } = turn;
  const slash = parseSlash(text, reader.library);
  const skills = slash
    ? await loadNamed(slash.skill, slash.task, turn)
    : ((await loadRouted(text, turn)) ?? (await matchesFor(reader, text, wants, { signal, onProgress })));
  const attachments = [...environmentUpdate(reader.context, messages), ...skills];
  return {
    role: "user",
    content: slash ? slash.task || taskFor(slash.skill.id) : text,
    attachments: attachments.length > 0 ? attachments : undefined,
  };
}

async function loadNamed(skill: Skill, task: string, { reader, messages }: Turn): Promise<Attachment[]> {
  const page = readPage(reader, skill, { arguments: task });
  await noteLoad(reader, page, "user");
  return isInContext(page, messages)
    ? []
    : [{ text: page.text, retained: page.retained }, { text: ATTACHED_BY_USER }];
}

/** Loads the router's choice as the `skill` tool would: as the model's own, and only if it is not in the context yet. */
async function loadRouted(text: string, turn: Turn): Promise<Attachment[] | undefined> {
  const { reader, messages, signal, onProgress } = turn;
  if (!reader.context.settings.skills.router) return undefined;
  const { chooseSkill } = await import("../routing/router.ts");
  const skill = await chooseSkill(text, {
    ...turn,
    skills: reader.library.offered,
    search: (query, limit) => reader.library.search(query, limit, { signal, onProgress }),
  });
  if (!skill) return undefined;
  try {
    const earlier = retainedIn(messages).get(keyOf(skill.id));
    const page = readPage(reader, skill, { arguments: earlier?.retained.input });
    if (isInContext(page, messages)) return [];
    await noteLoad(reader, page, "model");
    return [{ text: page.text, retained: page.retained }, { text: ATTACHED_BY_ROUTER }];
  } catch (error) {
    turn.onWarning(`Going on without the skill ${skill.id}. ${messageOf(error)}`);
    return undefined;
  }
}
