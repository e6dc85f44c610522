import type { Fact } from "./fact.ts";
import { compare } from "./fold.ts";
import { learnedSkillId, originOf, plainText, renderLearnedSkill } from "./learned-skill.ts";

// Half of what a skill may weigh and still load.
const TOPIC_BYTES = 512 * 1_024;

/** What planning the learned skills needs from the caller. */
export interface ProjectionPorts {
  /** The SKILL.md of each `learned-…` skill that exists, by id. */
  existing: ReadonlyMap<string, string>;
  /** Why the gate would block this SKILL.md, if it would. */
  blocks(text: string): Promise<string | undefined>;
  /** Whether a person reverted the ledger's last write of this same text. No text stands for a removal. */
  wasReverted(id: string, text: string | undefined): Promise<boolean>;
}

/** What becomes of one learned skill. `edited`, `foreign` and `reverted` say why it is left as it is. */
export type ProjectionStep = {
  id: string;
  facts: Fact[];
  /** The file holds a merge conflict, which this step ends. */
  conflicted?: true;
} & (
  | { action: "create" | "update"; text: string }
  | { action: "remove" | "unchanged" | "edited" | "foreign" | "reverted" }
);

/** The steps that bring learned skills in line with the ledger, and the facts that the gate keeps out. */
export interface ProjectionPlan {
  steps: ProjectionStep[];
  blocked: { fact: Fact; reason: string }[];
  /** Skills too large for all their facts, and how many of the oldest each leaves out. */
  crowded: { id: string; omitted: number }[];
}

/** Plans one skill for each topic with learned facts. `force` also replaces what a person edited or reverted. */
export async function planProjection(
  facts: readonly Fact[],
  ports: ProjectionPorts,
  { force = false } = {},
): Promise<ProjectionPlan> {
  const topics = new Map<string, Fact[]>([...ports.existing.keys()].map((id) => [id, []]));
  for (const fact of facts) {
    if (fact.status !== "learned") continue;
    const id = learnedSkillId(fact.topic);
    if (!topics.get(id)?.push(fact)) topics.set(id, [fact]);
  }

  const plan: ProjectionPlan = { steps: [], blocked: [], crowded: [] };
  for (const [id, learned] of [...topics].sort(([a], [b]) => compare(a, b))) {
    // Halving finds the few blocked facts among many in few scans, and also those that offend only together.
    const admit = async (kept: Fact[], more: Fact[]): Promise<Fact[]> => {
      const [first] = more;
      const reason = first && (await ports.blocks(renderLearnedSkill(id, [...kept, ...more])));
      if (!reason) return [...kept, ...more];
      const half = more.length >> 1;
      if (half) return admit(await admit(kept, more.slice(0, half)), more.slice(half));
      plan.blocked.push({ fact: first, reason });
      return kept;
    };
    const omitted = overflowOf(learned);
    if (omitted > 0) plan.crowded.push({ id, omitted });
    const step = await stepFor(id, await admit([], learned.slice(omitted)), ports, force);
    if (step) plan.steps.push(step);
  }
  return plan;
}

function overflowOf(facts: readonly Fact[]): number {
  let bytes = 0;
  const last = facts.findLastIndex(({ statement }) => {
    bytes += Buffer.byteLength(`- ${statement}\n`);
    return bytes > TOPIC_BYTES;
  });
  return last + 1;
}

async function stepFor(
  id: string,
  facts: Fact[],
  ports: ProjectionPorts,
  force: boolean,
): Promise<ProjectionStep | undefined> {
  const text = facts.length ? renderLearnedSkill(id, facts) : undefined;
  const current = ports.existing.get(id);
  const origin = current === undefined ? undefined : originOf(current);
  // With nothing to write and nothing of the ledger's there, the name is not the ledger's business.
  if (!text && (!origin || origin === "foreign")) return undefined;
  if (text && current && plainText(text) === plainText(current)) return { id, facts, action: "unchanged" };
  if (origin === "foreign" || (origin === "edited" && !force)) return { id, facts, action: origin };
  if (origin === "conflicted")
    return { id, facts, conflicted: true, ...(text ? { action: "update", text } : { action: "remove" }) };
  if (!force && (await ports.wasReverted(id, text))) return { id, facts, action: "reverted" };
  return text ? { id, facts, action: origin ? "update" : "create", text } : { id, facts, action: "remove" };
}
