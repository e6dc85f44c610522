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
import { skillTool } from "../disclosure/skill-tool.ts";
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
  /** Whether the message opens its turn. One that comes during a turn can have no first call. */
  opensTurn: boolean;
}

/** A call that a turn opens with. */
export interface FirstCall {
  tool: Tool;
  input: unknown;
}

/** The skills of a message: attached to it, or loaded by a first call. */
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
  if (isForked(reader, skill)) return { skills: [], firstCall: forkCall(reader, page, "user") };
  await noteLoad(reader, page, "user");
  if (isInContext(page, messages)) return { skills: [] };
  return { skills: [{ text: page.text, retained: page.retained }, { text: ATTACHED_BY_USER }] };
}

// Not the `skill` tool itself, which takes no arguments and refuses a skill that only the user may load.
function forkCall(reader: Reader, page: SkillPage, by: SkillEvent["by"]): FirstCall {
  const plan: Tool["plan"] = async (_input, call) => forkPlan(reader, page, by, call);
  return { tool: { name: "skill", description: "", parameters: {}, plan }, input: { name: page.skill.id } };
}

/**
 * Loads the router's choice as the model's own, if it is not in the context yet. It comes as a call of `skill` where it
 * can: a small model answers from a call's result, but goes to its tools for what is attached to the message.
 */
async function loadRouted(text: string, turn: Turn): Promise<Loaded | undefined> {
  const { reader, messages, wants, opensTurn, signal, onProgress } = turn;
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
    if (isForked(reader, skill)) return { skills: [], firstCall: forkCall(reader, page, "model") };
    if (isInContext(page, messages)) return { skills: [] };
    if (opensTurn && wants("skill"))
      return { skills: [], firstCall: { tool: skillTool(reader), input: { name: skill.id } } };
    await noteLoad(reader, page, "model");
    return { skills: [{ text: page.text, retained: page.retained }, { text: ATTACHED_BY_ROUTER }] };
  } catch (error) {
    turn.onWarning(`Going on without the skill ${skill.id}. ${messageOf(error)}`);
    return undefined;
  }
}
