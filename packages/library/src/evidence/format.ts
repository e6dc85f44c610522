import type { SkillStatus, VerdictMark } from "@metier/skills";
import * as z from "zod";

const FORMAT = 1;
const MAX_CONTENTS = 50;
const MAX_VERDICTS = 20;
const MARKERS = new Map([
  ["<<<<<<<", "ours"],
  ["|||||||", "base"],
  ["=======", "theirs"],
  [">>>>>>>", "both"],
]);

/** A verdict in brief, as a project's evidence file keeps it. The hashes say what it is about. */
export interface RecordedVerdict {
  id: string;
  content: string;
  baseline: string | null;
  cases: string;
  recommendation: VerdictMark["recommendation"];
  createdAt: string;
  [field: string]: unknown;
}

/** A `dropped` trial was reverted or replaced. Unlike an open one, it says nothing of a content that is not listed. */
type ListedStatus = SkillStatus | "dropped";

/** What a project's repository says of one skill. */
export interface Evidence {
  /** Where the skill is, from the project's root. */
  skill: string;
  /** By which the skill is known again if it is moved. */
  id: string;
  /** By content digest, in the order in which they were last current. */
  contents: ReadonlyMap<string, ListedStatus>;
  /** The oldest first. */
  verdicts: readonly RecordedVerdict[];
  /** Why the file cannot be believed. Of a conflict, the fields above hold what both sides had. */
  fault?: "conflict" | "newer" | "unreadable";
}

export const NO_EVIDENCE: Evidence = { skill: "", id: "", contents: new Map(), verdicts: [] };

export function parseEvidence(text: string): Evidence {
  if (!/^<{7}/m.test(text)) return parseSide(text);
  const [ours, theirs] = [parseSide(sideOf(text, "ours")), parseSide(sideOf(text, "theirs"))];
  if (ours.fault === "newer" || theirs.fault === "newer") return { ...NO_EVIDENCE, fault: "newer" };
  const disputed = [...ours.contents].filter(
    ([content, status]) => status !== "promoted" && theirs.contents.has(content),
  );
  return {
    ...theirs.verdicts.reduce(withVerdict, ours),
    contents: new Map([...ours.contents, ...theirs.contents, ...disputed]),
    fault: "conflict",
  };
}

/** A content or a verdict takes one line, so that a diff reads as a list of decisions. */
export function formatEvidence({ skill, id, contents, verdicts }: Evidence): string {
  const lines = (items: string[]) => (items.length > 0 ? `\n    ${items.join(",\n    ")}\n  ` : "");
  const statuses = [...contents].map(([content, status]) => `${JSON.stringify(content)}: "${status}"`);
  return `{
  "version": ${FORMAT},
  "skill": ${JSON.stringify(skill)},
  "id": ${JSON.stringify(id)},
  "contents": {${lines(statuses)}},
  "verdicts": [${lines(verdicts.map((verdict) => JSON.stringify(withSortedKeys(verdict))))}]
}
`;
}

/** The status that the file gives this content, if it lists it. */
export function listedStatus(evidence: Evidence | undefined, content: string): SkillStatus | undefined {
  const status = evidence?.contents.get(content);
  return status === "dropped" ? "trial" : status;
}

/** The content that was current when the file was last written. */
export function currentContent(evidence: Evidence): string | undefined {
  return [...evidence.contents.keys()].at(-1);
}

/** The evidence with this content as the current one. A full list loses its oldest, but keeps the last promoted one. */
export function withContent(evidence: Evidence, content: string, status: SkillStatus): Evidence {
  const contents = [...evidence.contents]
    .filter(([each]) => each !== content)
    .map(([each, was]): [string, ListedStatus] => [each, was === "trial" ? "dropped" : was]);
  const baseline = contents.findLast(([, each]) => each === "promoted");
  const kept = contents.filter(
    (entry, index) => entry === baseline || contents.length - index < MAX_CONTENTS - 1,
  );
  return { ...evidence, contents: new Map([...kept, [content, status]]) };
}

export function withVerdict(evidence: Evidence, verdict: RecordedVerdict): Evidence {
  const keyOf = ({ createdAt, id }: RecordedVerdict) => `${createdAt} ${id}`;
  const verdicts = [...evidence.verdicts.filter(({ id }) => id !== verdict.id), verdict];
  return {
    ...evidence,
    verdicts: verdicts.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1)).slice(-MAX_VERDICTS),
  };
}

/** A text with merge conflicts, each resolved in favour of one side. */
function sideOf(text: string, side: "ours" | "theirs"): string {
  let part = "both";
  const lines = text.split("\n").filter((line) => {
    const next = MARKERS.get(line.slice(0, 7));
    part = next ?? part;
    return !next && (part === "both" || part === side);
  });
  return lines.join("\n");
}

function parseSide(text: string): Evidence {
  try {
    const json = JSON.parse(text);
    if (json.version > FORMAT) return { ...NO_EVIDENCE, fault: "newer" };
    const { skill, id, contents, verdicts } = schemaOnce().parse(json);
    return { skill, id, contents: new Map(Object.entries(contents)), verdicts };
  } catch {
    return { ...NO_EVIDENCE, fault: "unreadable" };
  }
}

let schema: ReturnType<typeof buildSchema> | undefined;
const schemaOnce = () => (schema ??= buildSchema());

function buildSchema() {
  const text = z.string();
  const verdict = z.looseObject({
    id: text,
    content: text,
    baseline: text.nullable(),
    cases: text,
    recommendation: z.enum(["promote", "revert", "review"]),
    createdAt: text,
  });
  return z.object({
    version: z.literal(FORMAT),
    skill: text,
    id: text,
    contents: z.record(text, z.enum(["trial", "promoted", "dropped"])),
    verdicts: z.array(verdict),
  });
}

function withSortedKeys(verdict: RecordedVerdict): object {
  return Object.fromEntries(Object.entries(verdict).sort(([a], [b]) => (a < b ? -1 : 1)));
}
