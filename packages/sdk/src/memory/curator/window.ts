import { clipMiddle } from "@metier/core";
import { type Fact, termsOf } from "@metier/skills";
import { factLine } from "./curator.prompt.ts";
import type { Passage } from "./evidence.ts";

const LONGEST_PASSAGE = { user: Infinity, agent: 2_000, call: 400, result: 2_000 };
const MOST_FACTS = 80;
const CANDIDATE_LIFE_MS = 90 * 24 * 60 * 60 * 1_000;

/** Cuts a session into transcripts of at most about `bytes`. Long results lose their middle; the user loses nothing. */
export function partsOf(passages: readonly Passage[], bytes: number): string[] {
  // A character takes up to four bytes, and two more if an indent follows it.
  const piece = new RegExp(`[^]{1,${Math.floor(bytes / 4)}}`, "gu");
  const parts: string[] = [];
  let used = Infinity;
  for (const { speaker, text } of passages) {
    // Indenting keeps a line of text from passing for another speaker's.
    const entry = (words: string) => `[${speaker}] ${words.trim().replace(/[\r\n]+/g, "\n  ")}\n`;
    const clipped = clipMiddle(text, LONGEST_PASSAGE[speaker]);
    const pieces = Buffer.byteLength(entry(clipped)) > bytes ? (clipped.match(piece) ?? []) : [clipped];
    for (const next of pieces.map(entry)) {
      const size = Buffer.byteLength(next);
      if (used + size > bytes) used = 0;
      parts.push(used === 0 ? next : parts.pop() + next);
      used += size;
    }
  }
  return parts;
}

/**
 * The facts that the curator is shown, within `bytes`: those that share most words with the transcript, then the latest.
 * A candidate that nothing has borne out in the 90 days before `time` is left out, so a ledger is never too full to learn.
 */
export function factsInView(
  facts: readonly Fact[],
  transcript: string,
  bytes: number,
  time = Date.now(),
): Fact[] {
  const said = transcript.toLowerCase();
  const oldest = new Date(time - CANDIDATE_LIFE_MS).toISOString();
  const mentioned = new Map<string, boolean>();
  const isMentioned = (term: string) => {
    if (!mentioned.has(term)) mentioned.set(term, said.includes(term.toLowerCase()));
    return mentioned.get(term);
  };
  const ranked = facts
    .filter(
      ({ status, updatedAt }) => status === "learned" || (status === "candidate" && updatedAt >= oldest),
    )
    .map((fact) => ({ fact, shared: termsOf(fact.statement).filter(isMentioned).length }))
    .sort((a, b) => b.shared - a.shared || Date.parse(b.fact.updatedAt) - Date.parse(a.fact.updatedAt));

  const shown: Fact[] = [];
  let left = bytes;
  for (const { fact } of ranked.slice(0, MOST_FACTS)) {
    const size = Buffer.byteLength(factLine(fact)) + 1;
    if (size > left) continue;
    shown.push(fact);
    left -= size;
  }
  return shown;
}
