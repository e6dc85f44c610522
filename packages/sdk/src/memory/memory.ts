import { MetierError } from "@metier/core";
import { type Diagnostic, type Fact, learnedSkillId, statesFact } from "@metier/skills";
import { appendToLedger } from "@metier/store";
import pLimit from "p-limit";
import type { MemoryContext } from "./context.ts";
import { type LearnOptions, type LearnReport, learn } from "./learn.ts";
import { ledgerOf, readWholeLedger } from "./ledger.ts";
import { learnedText, type Projection, projectLedger } from "./project.ts";
import { refusalOf } from "./refusal.ts";
import { affirm, type Claim, reaffirm, toRow, withdraw } from "./rows.ts";

/** A fact, with the sessions that it takes to be learned, and the id of the skill that holds its topic. */
export interface MemoryFact extends Fact {
  threshold: number;
  skill: string;
  /** Whether that skill states it. One that was edited or reverted, or is behind the ledger, may not follow `status`. */
  inSkill: boolean;
}

/** A project's facts, oldest first, and the ledger's skipped lines. */
export interface MemoryList {
  path: string;
  threshold: number;
  facts: MemoryFact[];
  diagnostics: Diagnostic[];
}

/** A fact after a person's word on it, and what that did to the learned skills. */
export interface MemoryChange {
  fact: MemoryFact;
  projection: Projection;
}

/**
 * What a project has learned. An `id` may be any part of one that no other fact shares. Pass the `statement` that a
 * person was shown, and their word is refused if the fact has been reworded since.
 */
export interface Memory {
  /** Withdrawn facts are listed only with `all`. */
  list(options?: { all?: boolean }): Promise<MemoryList>;
  show(id: string): Promise<MemoryFact>;
  add(statement: string, options?: { topic?: string }): Promise<MemoryChange>;
  /** Also brings back a withdrawn fact. */
  confirm(id: string, options?: { statement?: string }): Promise<MemoryChange>;
  invalidate(id: string, options?: { reason?: string; statement?: string }): Promise<MemoryChange>;
  /** `force` replaces learned skills that a person edited or reverted; history keeps what they held. `skill` names the only one. */
  rebuild(options?: { force?: boolean; skill?: string }): Promise<Projection>;
  learn(options?: LearnOptions): Promise<LearnReport>;
}

export function createMemory(context: MemoryContext): Memory {
  // A row goes into the ledger before its skill is written. A read in between waits, and so sees both or neither.
  const inOrder = pLimit(1);
  const current = () => {
    context.config.reload();
    return ledgerOf(context);
  };
  /** Returns a function that describes facts, and reads each learned skill once. */
  const describer = (): ((fact: Fact) => MemoryFact) => {
    const tests = new Map<string, (fact: Fact) => boolean>();
    return (fact) => {
      const skill = learnedSkillId(fact.topic);
      const states = tests.get(skill) ?? statesFact(learnedText(context.library, skill));
      tests.set(skill, states);
      return { ...fact, threshold: context.settings.memory.threshold, skill, inSkill: states(fact) };
    };
  };

  async function record(
    words: string[],
    claimOf: (facts: Fact[]) => Claim | undefined,
    id = "",
  ): Promise<MemoryChange> {
    const refusal = await refusalOf(...words);
    if (refusal) throw new MetierError("refused", `Nothing was recorded. ${refusal}`);
    return inOrder(async () => {
      readWholeLedger(context.projectRoot);
      const { facts } = current();
      const claim = claimOf(facts);
      if (claim) appendToLedger(context.projectRoot, [toRow(claim, facts, { session: "user", by: "user" })]);
      const projection = await projectLedger(context);
      return { fact: describer()(find(current().facts, claim?.id ?? id)), projection };
    });
  }

  return {
    async list({ all = false } = {}) {
      const { facts, ...ledger } = await inOrder(current);
      const listed = facts.filter(({ status }) => all || status !== "withdrawn");
      return { ...ledger, threshold: context.settings.memory.threshold, facts: listed.map(describer()) };
    },
    show: async (id) => describer()(find((await inOrder(current)).facts, id)),
    async add(statement, { topic = "general" } = {}) {
      if (!statement.trim()) throw new MetierError("no-statement", "Say the fact in one sentence.");
      return record([statement, topic], (facts) => affirm(facts, topic, statement));
    },
    confirm: async (id, { statement } = {}) => record([], (facts) => reaffirm(find(facts, id, statement))),
    async invalidate(id, { reason, statement } = {}) {
      const why = reason?.trim() || "A person withdrew it.";
      const claimOf = (facts: Fact[]) => {
        const fact = find(facts, id, statement);
        return fact.status === "withdrawn" ? undefined : withdraw(fact, why);
      };
      return record([why], claimOf, id);
    },
    rebuild: (options) => inOrder(() => projectLedger(context, options)),
    learn: (options = {}) => learn(context, options),
  };
}

function find(facts: readonly Fact[], id: string, statement?: string): Fact {
  const exact = facts.filter((fact) => fact.id === id);
  const [fact, ...others] = exact.length > 0 ? exact : facts.filter((each) => id && each.id.includes(id));
  if (!fact) throw new MetierError("unknown-fact", `There is no fact "${id}". See: metier memory list --all`);
  if (others.length > 0) {
    const some = [fact, ...others.slice(0, 4)].map((each) => each.id).join(", ");
    throw new MetierError(
      "ambiguous-fact",
      `"${id}" fits ${others.length + 1} facts, such as ${some}. Name one.`,
    );
  }
  if (statement !== undefined && statement !== fact.statement)
    throw new MetierError("stale-fact", `${fact.id} has been reworded. Read it again first.`);
  return fact;
}
