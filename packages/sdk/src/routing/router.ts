import { type Model, type ModelReply, type ModelRequest, messageOf, type Usage } from "@metier/core";
import { readSkillFile, type SearchResult, type Skill, sharedTerms } from "@metier/skills";
import { type Candidates, parseChoice, routerRequest } from "./request.ts";

/** Up to this many top-level skills are all listed, so that one can be chosen that shares no word with the message. */
const MAX_LISTED = 24;
const MAX_MATCHES = 5;
// A small model takes whatever match it is shown, and one shared word is often chance.
const MIN_SHARED_WORDS = 2;
// A whole body shares two words with nearly any message.
const OPENING_LENGTH = 200;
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
    if (candidates.skills.length === 0) return undefined;
    const reply = await ask(routerRequest(message, candidates), router);
    if (reply.usage) router.onUsage(reply.usage);
    return parseChoice(reply.message.content, candidates.skills);
  } catch (error) {
    if (!router.signal.aborted) router.onWarning(`Going on without the skill router. ${messageOf(error)}`);
    return undefined;
  }
}

async function findCandidates(message: string, { skills, search }: Router): Promise<Candidates> {
  const found = (await search(message, MAX_MATCHES)).map(({ skill }) => skill);
  const [best] = found;
  const shared = best ? sharedTerms(message, summaryOf(best)) : [];
  const match = shared.length >= MIN_SHARED_WORDS ? best : undefined;
  const topLevel = skills.filter(({ parent }) => parent === undefined);
  if (topLevel.length > MAX_LISTED) return { skills: found, match };
  // The same order for every message lets the server's prompt cache hold.
  topLevel.sort((a, b) => (a.id < b.id ? -1 : 1));
  return { skills: [...topLevel, ...found.filter(({ parent }) => parent !== undefined)], match };
}

/** A skill's name, its description and the opening of its body. */
function summaryOf({ id, description, path }: Skill): string {
  return `${id} ${description} ${readSkillFile(path).body.trim().slice(0, OPENING_LENGTH)}`;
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
