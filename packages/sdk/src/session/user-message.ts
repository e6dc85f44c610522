import { type Attachment, type Message, messageOf, retainedIn, type Tool } from "@metier/core";
import type { Indexing, Skill } from "@metier/skills";
import { ATTACHED_BY_ROUTER, ATTACHED_BY_USER, taskFor } from "../disclosure/disclosure.prompt.ts";
import {
  forkPlan,
  isForked,
  isInContext,
  keyOf,
  noteLoad,
  type Reader,
  readPage,
  type SkillEvent,
  type SkillPage,
} from "../disclosure/load.ts";
import { matchesFor } from "../disclosure/offer.ts";
import { parseSlash } from "../disclosure/slash.ts";
import type { Router } from "../routing/router.ts";
import type { SessionContext } from "./context.ts";

/** What a turn's message is made from. */
interface Turn extends Omit<Router, "skills" | "search">, Pick<Indexing, "onProgress"> {
  reader: Reader & { context: SessionContext };
  /** The context so far. */
  messages: readonly Message[];
  /** Whether the host has this built-in tool offered. */
  wants(tool: string): boolean;
}

/** A call that a turn opens with. */
export interface FirstCall {
  tool: Tool;
  input: unknown;
}

/** The skills of a message: attached to it, or followed by a sub-agent in a first call. */
interface Loaded {
  skills: Attachment[];
  firstCall?: FirstCall;
}

/** What the user typed, with the skill that it names, else the one that the router chooses, else the best matches. */
export async function userMessage(text: string, turn: Turn): Promise<{ content: string } & Loaded> {
  const { reader, wants, signal, onProgress } = turn;
  const slash = parseSlash(text, reader.library);
  if (slash)
    return {
      content: slash.task || taskFor(slash.skill.id),
      ...(await loadNamed(slash.skill, slash.task, turn)),
    };
  const routed = await loadRouted(text, turn);
  return {
    content: text,
    ...(routed ?? { skills: await matchesFor(reader, text, wants, { signal, onProgress }) }),
  };
}

async function loadNamed(skill: Skill, task: string, { reader, messages }: Turn): Promise<Loaded> {
  const page = readPage(reader, skill, { arguments: task });
  const firstCall = forkCall(reader, page, "user");
  if (firstCall) return { skills: [], firstCall };
  await noteLoad(reader, page, "user");
  if (isInContext(page, messages)) return { skills: [] };
  return { skills: [{ text: page.text, retained: page.retained }, { text: ATTACHED_BY_USER }] };
}

// Not the `skill` tool itself, which takes no arguments and refuses a skill that only the user may load.
function forkCall(reader: Reader, page: SkillPage, by: SkillEvent["by"]): FirstCall | undefined {
  if (!isForked(reader, page.skill)) return undefined;
  const plan: Tool["plan"] = async (_input, call) => forkPlan(reader, page, by, call);
  return { tool: { name: "skill", description: "", parameters: {}, plan }, input: { name: page.skill.id } };
}

/** Loads the router's choice as the `skill` tool would: as the model's own, and only if it is not in the context yet. */
async function loadRouted(text: string, turn: Turn): Promise<Loaded | undefined> {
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
    const firstCall = forkCall(reader, page, "model");
    if (firstCall || isInContext(page, messages)) return { skills: [], firstCall };
    await noteLoad(reader, page, "model");
    return { skills: [{ text: page.text, retained: page.retained }, { text: ATTACHED_BY_ROUTER }] };
  } catch (error) {
    turn.onWarning(`Going on without the skill ${skill.id}. ${messageOf(error)}`);
    return undefined;
  }
}
