import { createHash } from "node:crypto";
import { slugOf } from "../format/slug.ts";
import { formatSkillFile } from "../format/write.ts";
import { describeTopic } from "./describe.ts";
import type { Fact } from "./fact.ts";
import { learnedBody } from "./learned-skill.prompt.ts";

/** Where a project keeps its ledger, from its root. */
export const LEDGER_PATH = ".metier/memory/ledger.jsonl";

/** How the id of every learned skill starts. */
export const LEARNED_PREFIX = "learned-";

const LONGEST_TOPIC = 48;
const SEAL = /^( +ledger-digest: )(\S+)$/m;
const UNSEALED = "none";
const CONFLICT_MARKERS = [/^<{7,}(?: |$)/m, /^={7,}$/m, /^>{7,}(?: |$)/m];

/** The skill that holds a topic's facts. */
export function learnedSkillId(topic: string): string {
  return LEARNED_PREFIX + topicSlug(topic);
}

/** A topic as it appears in a skill's name. */
export function topicSlug(topic: string): string {
  // A slug drops these signs, and would make C, C++ and C# one topic.
  const spelled = topic.replace(/(?<=\p{L})\+\+/gu, "pp").replace(/(?<=\p{L})#/gu, "sharp");
  const slug = [...slugOf(spelled)].slice(0, LONGEST_TOPIC).join("");
  return slug.replace(/-$/, "") || "general";
}

/** A learned skill's SKILL.md. It holds no count or date, so it changes only when its facts do. */
export function renderLearnedSkill(id: string, facts: readonly Fact[]): string {
  const topic = id.slice(LEARNED_PREFIX.length);
  const statements = facts.map(({ statement }) => statement);
  const description = describeTopic(topic, statements);
  const metadata = { ledger: LEDGER_PATH, "ledger-digest": UNSEALED };
  const text = formatSkillFile({ name: id, description, metadata }, learnedBody(topic, LEDGER_PATH, facts));
  return text.replace(SEAL, `$1${digestOf(text)}`);
}

/**
 * Whether the ledger or a person wrote a SKILL.md, judged by the digest inside it. That works on a teammate's copy
 * too.
 */
export function originOf(text: string): "ledger" | "conflicted" | "edited" | "foreign" {
  const plain = plainText(text);
  const seal = SEAL.exec(plain)?.[2];
  if (!seal) return "foreign";
  if (CONFLICT_MARKERS.every((marker) => marker.test(plain))) return "conflicted";
  return seal === digestOf(plain.replace(SEAL, `$1${UNSEALED}`)) ? "ledger" : "edited";
}

/** Returns a test of whether this text of a learned skill states a fact as it is worded now. */
export function statesFact(text: string): (fact: Fact) => boolean {
  const lines = new Set(plainText(text).split("\n"));
  return ({ statement }) => lines.has(`- ${statement}`);
}

/** Normalises what git or an editor may change by itself, such as line endings. */
export function plainText(text: string): string {
  return text
    .trim()
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n");
}

function digestOf(text: string): string {
  return `sha256:${createHash("sha256").update(plainText(text)).digest("hex")}`;
}
