import { complete, type Model, ModelError } from "@metier/core";
import type { Fact, LedgerRow } from "@metier/skills";
import { CURATOR_PROMPT, curatorRequest } from "./curator.prompt.ts";
import { judge, type Rejection, type SessionEvidence } from "./judge.ts";
import { badReply, parseReply } from "./reply.ts";
import { factsInView, partsOf } from "./window.ts";

const ASSUMED_WINDOW = 16_000;
const LARGEST_WINDOW = 64_000;
const SMALLEST_WINDOW = 1_500;
// Logs and code take more tokens than prose.
const BYTES_PER_TOKEN = 3;

/** What one session would add to the ledger. */
export interface Curation {
  rows: LedgerRow[];
  rejected: Rejection[];
}

interface Curator {
  model: Model;
  /** The ledger's facts, were these rows added. */
  factsWith(rows: readonly LedgerRow[]): Fact[];
  signal: AbortSignal;
}

/** Has the model read a session, in as many parts as its window needs. It writes nothing, and throws on a bad reply. */
export async function curate(curator: Curator, evidence: SessionEvidence): Promise<Curation> {
  const stated = Math.min(curator.model.contextWindow ?? ASSUMED_WINDOW, LARGEST_WINDOW);
  for (let window = Math.max(stated, SMALLEST_WINDOW); ; window /= 2) {
    try {
      return await readParts(curator, evidence, window);
    } catch (error) {
      const overflowed = error instanceof ModelError && error.code === "context-overflow";
      if (!overflowed || window / 2 < SMALLEST_WINDOW) throw error;
    }
  }
}

async function readParts(curator: Curator, evidence: SessionEvidence, window: number): Promise<Curation> {
  const maxOutputTokens = Math.ceil(window / 4);
  const room = (window - maxOutputTokens) * BYTES_PER_TOKEN - CURATOR_PROMPT.length;
  const rows: LedgerRow[] = [];
  const rejected: Rejection[] = [];
  const before = curator.factsWith([]);
  for (const part of partsOf(evidence.passages, room * 0.7)) {
    const facts = rows.length > 0 ? curator.factsWith(rows) : before;
    const content = curatorRequest(factsInView(facts, part, room * 0.25, Date.parse(evidence.endedAt)), part);
    const { message, stop } = await complete(
      curator.model,
      {
        system: CURATOR_PROMPT,
        messages: [{ role: "user", content }],
        tools: [],
        maxOutputTokens: Math.min(maxOutputTokens, 8_000),
      },
      curator.signal,
    );
    if (stop === "length") throw badReply("it was cut at the length limit");
    const judged = await judge(parseReply(message.content), { facts, before }, evidence);
    rows.push(...judged.rows);
    rejected.push(...judged.rejected);
  }
  if (rows.length === 0 && rejected.length > 0 && rejected.every(({ code }) => code === "unfounded"))
    throw badReply("it cites only words or facts that are not there");
  return { rows, rejected };
}
