import { MetierError } from "@metier/core";
import type { Library, LibraryView, RecordedVerdict, SkillPlace } from "@metier/library";
import { readSkillFiles, type VerdictMark } from "@metier/skills";
import type { VerdictEntry } from "@metier/store";
import type { Verdict } from "../types.ts";
import { withoutWeakerRetries } from "./attempts.ts";
import { freshnessIn } from "./freshness.ts";
import { AUDIT_ONLY, filesHash } from "./hashes.ts";
import { readVerdict } from "./read.ts";
import { decidingRecord, recordOf, verdictFrom } from "./record.ts";
import type { VerdictStorage, Verdicts } from "./storage.ts";

type Sources = { library: Library; verdicts: VerdictStorage };

/** A skill's stored verdicts, the newest first. Where none of them holds, a recorded one that does comes before them. */
export async function verdictsOf(sources: Sources, skill: SkillPlace): Promise<VerdictMark[]> {
  return (await marksOf(sources, [skill], undefined, (entries) => entries)).get(skill.path) ?? [];
}

/** Each skill's verdict by its path: the newest that holds for what is on disk, else a recorded one that does, else a stale one. */
export async function latestVerdicts(
  sources: Sources,
  skills: readonly SkillPlace[],
  view?: LibraryView,
): Promise<Map<string, VerdictMark>> {
  const store = await sources.verdicts.existing();
  const found = await marksOf(sources, skills, view, (entries, isFresh) => {
    const fresh = newestStanding(store, entries.filter(isFresh));
    return fresh ? [fresh] : entries.filter(({ digest }) => digest !== AUDIT_ONLY).slice(0, 1);
  });
  return new Map([...found].flatMap(([path, [mark]]) => (mark ? [[path, mark]] : [])));
}

/** The newest of these entries that is no weaker retry of a `revert`. Reports are read only if there is one of those. */
function newestStanding(store: Verdicts | undefined, entries: VerdictEntry[]): VerdictEntry | undefined {
  if (!store || entries.every(({ recommendation }) => recommendation !== "revert")) return entries[0];
  const attempts = entries.toReversed().map((entry) => ({ ...store.report(entry.id), ...entry }));
  return withoutWeakerRetries(attempts).at(-1);
}

/** What a promotion records: the newest verdict that was measured here and still holds. Give it to a library as `recordOf`. */
export async function latestRecord(
  sources: Sources,
  skill: SkillPlace,
): Promise<RecordedVerdict | undefined> {
  const mark = (await latestVerdicts(sources, [skill])).get(skill.path);
  return recordFor(sources, skill, mark);
}

/** Adds a verdict to its skill's evidence file, and resolves to that file. */
export async function recordVerdict(sources: Sources, skill: SkillPlace, verdictId: string): Promise<string> {
  const mark = (await verdictsOf(sources, skill)).find((each) => each.verdictId === verdictId);
  const record = await recordFor(sources, skill, mark);
  if (record) return sources.library.records.addVerdict(skill, record);
  throw new MetierError(
    "stale-verdict",
    `Only a verdict that was measured here, on ${skill.id} as it is now, can be recorded. Verify it again.`,
  );
}

async function recordFor(
  sources: Sources,
  skill: SkillPlace,
  mark: VerdictMark | undefined,
): Promise<RecordedVerdict | undefined> {
  const store = await sources.verdicts.existing();
  if (!store || !mark || mark.stale || mark.recorded) return undefined;
  const verdict = readVerdict(store, mark.verdictId);
  if (verdict?.outcome !== "measured") return undefined;
  return recordOf(verdict, filesHash(readSkillFiles(skill).files));
}

/** The verdict with this id, from the store or else from the project's evidence files. */
export async function findVerdict(
  { library, verdicts }: Sources,
  verdictId: string,
): Promise<Verdict | undefined> {
  const store = await verdicts.existing();
  const stored = store && readVerdict(store, verdictId);
  const skills = (await library.read()).registry.onDisk();
  for (const skill of stored ? skills.filter(({ path }) => path === stored.path) : skills) {
    const { path, verdicts: records } = await evidenceOf(library, skill);
    const record = records.find(({ id }) => id === verdictId);
    if (record) return { ...(stored ?? verdictFrom(record, skill)), recordedIn: path };
  }
  return stored;
}

/** Only the stored verdicts that `choose` picks have their reports read. */
async function marksOf(
  { library, verdicts }: Sources,
  skills: readonly SkillPlace[],
  view: LibraryView | undefined,
  choose: (entries: VerdictEntry[], isFresh: (entry: VerdictEntry) => boolean) => VerdictEntry[],
): Promise<Map<string, VerdictMark[]>> {
  const found = new Map<string, VerdictMark[]>();
  const store = await verdicts.existing();
  const all = store?.entries() ?? [];
  const subjectOf = await library.records.keys();
  const freshnessOf = freshnessIn(library, view ?? (await library.read()), store);
  for (const skill of skills) {
    const subject = all.length > 0 && subjectOf(skill);
    const entries = all.filter((entry) => entry.subject === subject);
    const records = await recordsOf(library, skill);
    if (entries.length + records.length === 0) continue;
    const { ofStored, ofRecorded } = await freshnessOf(skill);
    const marks = choose(entries, ofStored).map((entry) =>
      markOf(entry, store && readVerdict(store, entry.id), ofStored(entry)),
    );
    const record = marks.every(({ stale }) => stale) && decidingRecord(records.filter(ofRecorded));
    if (record) marks.unshift({ ...markOf(record, verdictFrom(record, skill), true), recorded: true });
    found.set(skill.path, marks);
  }
  return found;
}

/** The verdicts that are recorded for a skill, the oldest first. */
export async function recordsOf(library: Library, skill: SkillPlace): Promise<RecordedVerdict[]> {
  return (await evidenceOf(library, skill)).verdicts;
}

async function evidenceOf(
  { records }: Library,
  skill: SkillPlace,
): Promise<{ path?: string; verdicts: RecordedVerdict[] }> {
  return skill.scope === "user" || skill.scope === "bundled"
    ? { verdicts: [] }
    : records.recordedVerdicts(skill);
}

function markOf(
  { id, recommendation, createdAt }: Pick<VerdictEntry, "id" | "recommendation" | "createdAt">,
  verdict: Verdict | undefined,
  isFresh: boolean,
): VerdictMark {
  const measured = verdict?.model ? { model: verdict.model, rule: verdict.rule } : {};
  return { verdictId: id, recommendation, createdAt, stale: !isFresh, ...measured };
}
