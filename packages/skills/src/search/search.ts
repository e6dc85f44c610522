import { stampOf } from "../discovery/stamp.ts";
import { readBody } from "../format/skill-file.ts";
import { slugOf } from "../format/slug.ts";
import { fullDescription } from "../format/when-to-use.ts";
import type { Skill } from "../skill.ts";
import { withoutExclusions } from "./exclusions.ts";
import { memorySearchIndex } from "./memory-index.ts";
import { termsOf } from "./query.ts";
import type { Indexing, SearchDocument, SearchIndex } from "./search-index.ts";
import { stemOf } from "./stem.ts";
import { spaceOut, wordsOf } from "./words.ts";

// Each field's scores are shares of its best one, and these weights add them up.
const WEIGHTS = {
  exactName: 2,
  summary: 1,
  body: 0.95,
  partOfName: 0.3,
  wordsOfName: 0.2,
  partOfDescription: 0.1,
};
/** How many of the best are looked at for the words of their names. */
const FINALISTS = 30;
const SHORT_QUERY = 60;

/** A skill that a query found. The best match scores 1. */
export interface SearchResult {
  skill: Skill;
  score: number;
}

/** How to search. Pass the same `index` each time, so that only changed files are read again. */
export interface SearchOptions extends Indexing {
  /** 10 by default. */
  limit?: number;
  index?: SearchIndex;
  /** A loader's stamps, which save looking at each file again. */
  stamps?: ReadonlyMap<string, string>;
}

/** The skills that best fit a word, a name or a whole task, best first. Nothing in a query is syntax. */
export async function searchSkills(
  skills: readonly Skill[],
  query: string,
  { limit = 10, index = memorySearchIndex(), stamps, ...indexing }: SearchOptions = {},
): Promise<SearchResult[]> {
  indexing.signal?.throwIfAborted();
  const terms = termsOf(query);
  if (terms.length === 0 || skills.length === 0) return [];
  const documents = skills.map((skill) => documentOf(skill, stamps?.get(skill.path) ?? stampOf(skill.path)));
  const scores = await index.score(documents, terms, indexing);
  const [summary, body] = [shareOfBest(skills, scores.summary), shareOfBest(skills, scores.body)];
  const literal = literalScorer(query.trim());
  const named = nameScorer(terms);
  const results = skills
    .map((skill) => ({
      skill,
      score: WEIGHTS.summary * summary(skill) + WEIGHTS.body * body(skill) + literal(skill),
    }))
    .filter(({ score }) => score > 0)
    .sort(bestFirst)
    .slice(0, Math.max(limit, FINALISTS))
    .map(({ skill, score }, rank) => ({
      skill,
      score: score + (rank < FINALISTS ? WEIGHTS.wordsOfName * named(skill) : 0),
    }))
    .sort(bestFirst)
    .slice(0, limit);
  const best = results[0]?.score ?? 1;
  return results.map(({ skill, score }) => ({ skill, score: Number((score / best).toPrecision(3)) }));
}

function documentOf(skill: Skill, stamp: string): SearchDocument {
  return {
    path: skill.path,
    // A member's id changes with its parent's name, while its own file does not.
    stamp: `${stamp}:${skill.id}`,
    read() {
      // The id stands twice, to count for more than a word of the description.
      const summary = [skill.id, skill.id, skill.title, ...skill.tags, purposeOf(skill)].join(" ");
      return { summary: spaceOut(summary), body: spaceOut(readBody(skill.path)) };
    },
  };
}

function purposeOf(skill: Skill): string {
  return withoutExclusions(fullDescription(skill));
}

function bestFirst(a: SearchResult, b: SearchResult): number {
  return b.score - a.score;
}

/** Favours a skill whose name the query has whole over one that shares a word of it. */
function nameScorer(terms: readonly string[]): (skill: Skill) => number {
  const stems = new Set(terms.map(stemOf));
  return ({ id }) => {
    const words = wordsOf(spaceOut(id));
    return (words.filter((word) => stems.has(stemOf(word))).length / (words.length || 1)) ** 2;
  };
}

function shareOfBest(skills: readonly Skill[], scores: Map<string, number>): (skill: Skill) => number {
  const best = skills.reduce((most, { path }) => Math.max(most, scores.get(path) ?? 0), Number.MIN_VALUE);
  return ({ path }) => (scores.get(path) ?? 0) / best;
}

/** Finds what whole words cannot: a name typed in full, and a word that is still being typed. */
function literalScorer(query: string): (skill: Skill) => number {
  const words = query.length > SHORT_QUERY ? [] : slugOf(query).split("-").filter(Boolean);
  if (words.length === 0) return () => 0;
  const phrase = words.join("[\\s\\p{P}]+");
  const whole = new RegExp(`(?:^|/)${phrase}$`, "iu");
  const start = new RegExp(`(?<!\\p{sc=Latin})${phrase}`, "iu");
  return (skill) => {
    const { id, description } = skill;
    if (whole.test(id)) return WEIGHTS.exactName;
    if (start.test(id)) return WEIGHTS.partOfName;
    return start.test(description) && start.test(purposeOf(skill)) ? WEIGHTS.partOfDescription : 0;
  };
}
