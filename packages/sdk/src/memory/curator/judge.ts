import type { Fact, LedgerRow } from "@metier/skills";
import { isFuture } from "../ledger.ts";
import { refusalOf } from "../refusal.ts";
import { affirm, type Claim, gist, reaffirm, toRow, withdraw } from "../rows.ts";
import { type Evidence, findQuote } from "./evidence.ts";
import type { Proposal } from "./reply.ts";

const MOST_ROWS = 8;
const QUOTE_LENGTH = 200;

/** A session as the curator reads it. */
export interface SessionEvidence extends Evidence {
  session: string;
  endedAt: string;
}

/** The ledger's facts with the rows from this session's earlier parts, and as they were `before` those. */
interface Known {
  facts: readonly Fact[];
  before: readonly Fact[];
}

/** A proposal that did not become a row. */
export interface Rejection {
  code: "unfounded" | "hearsay" | "counted" | "overruled" | "blocked" | "too-many";
  /** The fact's id or its statement; absent where the gate blocked it. */
  fact?: string;
  message: string;
}

/** Holds one reply's proposals to the rules of evidence. The model suggests; only this decides. */
export async function judge(
  proposals: readonly Proposal[],
  known: Known,
  evidence: SessionEvidence,
): Promise<{ rows: LedgerRow[]; rejected: Rejection[] }> {
  const rows: LedgerRow[] = [];
  const rejected: Rejection[] = [];
  for (const proposal of proposals.slice(0, MOST_ROWS)) {
    const outcome = await weigh(proposal, known, evidence);
    if ("code" in outcome) rejected.push(outcome);
    else if (!rows.some(({ id }) => id === outcome.id)) rows.push(outcome);
  }
  if (proposals.length > MOST_ROWS)
    rejected.push({ code: "too-many", message: `Only the first ${MOST_ROWS} proposals of a reply count.` });
  return { rows, rejected };
}

async function weigh(
  proposal: Proposal,
  { facts, before }: Known,
  evidence: SessionEvidence,
): Promise<LedgerRow | Rejection> {
  const { quote: quoted, ...said } = proposal;
  const quote = findQuote(evidence.passages, quoted);
  const short = [...(quote?.text ?? "").replace(/\s+/g, " ")].slice(0, QUOTE_LENGTH).join("");
  const refusal = await refusalOf(...Object.values(said), short);
  if (refusal) return { code: "blocked", message: refusal };

  const named = proposal.op === "create" ? proposal.statement : proposal.id;
  const reject = (code: Rejection["code"], message: string) => ({ code, fact: named, message });
  const claim = claimOf(proposal, facts);
  if (!claim) return reject("unfounded", "The ledger has no such fact.");
  if (!quote) return reject("unfounded", "Its quotation is not in the session, or is too short to tell.");
  if (!quote.firstHand)
    return reject("hearsay", "The agent said so only after reading a skill or outside text.");

  const fact = subjectOf(claim, facts);
  const statement = "statement" in claim ? claim.statement : (fact?.statement ?? "");
  if (claim.op !== "invalidate") {
    if (fact && hasCounted(fact, statement, evidence.session))
      return reject("counted", "This session has counted for it already.");
    if (gist(evidence.hearsay).includes(gist(statement)))
      return reject("hearsay", "The session had read these very words in a skill or outside text.");
  }
  if (claim.op !== "corroborate" && hasLaterWord(subjectOf(claim, before), quote.at, evidence.session))
    return reject("overruled", "The ledger has a later word on it than this quotation.");
  // Dated when it happened and not when it was read, or every row would seem later than any unread session.
  return toRow(claim, facts, { session: evidence.session, quote: short }, Date.parse(evidence.endedAt));
}

/** The fact that a claim is about: the one that it names, or one that used to be worded so. */
function subjectOf(claim: Claim, facts: readonly Fact[]): Fact | undefined {
  const named = facts.find(({ id }) => id === claim.id);
  if (named || claim.op !== "create") return named;
  const sought = gist(claim.statement);
  return facts.find(({ earlier }) => earlier.some(({ statement }) => gist(statement) === sought));
}

function claimOf(proposal: Proposal, facts: readonly Fact[]): Claim | undefined {
  if (proposal.op === "create") return affirm(facts, proposal.topic, proposal.statement);
  const fact = facts.find(({ id, status }) => id === proposal.id && status !== "withdrawn");
  if (!fact) return undefined;
  if (proposal.op === "invalidate") return withdraw(fact, proposal.reason);
  if (proposal.op === "corroborate" || gist(proposal.statement) === gist(fact.statement))
    return reaffirm(fact);
  return { op: "update", id: fact.id, statement: proposal.statement };
}

function hasCounted(fact: Fact, statement: string, session: string): boolean {
  return [fact, ...fact.earlier].some(
    (wording) =>
      gist(wording.statement) === gist(statement) && wording.evidence.some((it) => it.session === session),
  );
}

function hasLaterWord(fact: Fact | undefined, time: string, session: string): boolean {
  return [...(fact?.evidence ?? []), fact?.withdrawal].some((word) => {
    if (!word) return false;
    // A wrong clock tells nothing of the order, and must not shield a fact from every session to come.
    if (word.session === session) return word.at >= time;
    return word.at > time && !isFuture(word.at);
  });
}
