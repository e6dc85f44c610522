import { type Model, type ModelReply, type ModelRequest, messageOf, type Usage } from "@metier/core";
import type { SearchResult, Skill } from "@metier/skills";
import { type Candidates, parseChoice, routerRequest } from "./request.ts";

/** Up to this many top-level skills are all listed, so that one can be chosen that shares no word with the message. */
const MAX_LISTED = 24;
const MATCHES = { besideList: 1, alone: 5 };
const TIMEOUT_SECONDS = 120;
// The turn's own request meets the same trouble, and waits for it where the user can see that.
const MAX_RETRIES = 1;
const MAX_RETRY_DELAY_MS = 2_000;

/** What the router works with. */
export interface Router {
  model: Model;
  /** The skills that the model may load, members too. */
  skills: readonly Skill[];
  search(query: string, limit: number): Promise<SearchResult[]>;
  onUsage(usage: Usage): void;
  onWarning(message: string): void;
  signal: AbortSignal;
}

/** Chooses a skill for a message, or none, with a search and one short request. A failure is a warning, never a throw. */
export async function chooseSkill(message: string, router: Router): Promise<Skill | undefined> {
  try {
    const candidates = await findCandidates(message, router);
    if (candidates.listed.length + candidates.matches.length === 0) return undefined;
    const reply = await ask(routerRequest(message, candidates), router);
    if (reply.usage) router.onUsage(reply.usage);
    return parseChoice(reply.message.content, candidates);
  } catch (error) {
    if (!router.signal.aborted) router.onWarning(`Going on without the skill router. ${messageOf(error)}`);
    return undefined;
  }
}

async function findCandidates(message: string, { skills, search }: Router): Promise<Candidates> {
  if (skills.length === 0) return { listed: [], matches: [] };
  const topLevel = skills.filter(({ parent }) => parent === undefined);
  const listed = topLevel.length <= MAX_LISTED ? topLevel.sort((a, b) => (a.id < b.id ? -1 : 1)) : [];
  const results = await search(message, listed.length > 0 ? MATCHES.besideList : MATCHES.alone);
  return { listed, matches: results.map(({ skill }) => skill) };
}

async function ask(request: ModelRequest, { model, onWarning, signal }: Router): Promise<ModelReply> {
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1_000);
  try {
    for await (const event of model.stream(request, AbortSignal.any([signal, timeout]))) {
      if (event.type === "reply") return event;
      if (event.type === "warning") onWarning(event.message);
      if (event.type === "retry" && (event.attempt > MAX_RETRIES || event.delayMs > MAX_RETRY_DELAY_MS))
        throw new Error(event.reason);
    }
  } catch (error) {
    if (!timeout.aborted) throw error;
    throw new Error(`${model.id} did not answer within ${TIMEOUT_SECONDS} seconds.`);
  }
  throw new Error(`${model.id} stopped before its reply was whole.`);
}
