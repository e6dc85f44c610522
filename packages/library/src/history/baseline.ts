import { contentDigest, isEval, type SkillVersion } from "@metier/skills";
import { appendVersions, type TreeFile } from "@metier/versioning";
import { openEvidence } from "../evidence/folder.ts";
import { folderIdOf } from "../folders/identity.ts";
import type { SkillPlace } from "../folders/places.ts";
import { branchOf } from "../git/repository.ts";
import type { StorageContext } from "../storage/storage.ts";
import { inspectSkill, readState, readVersion, type SkillState, snapshotOf } from "./state.ts";
import { currentStatus } from "./status.ts";
import { promotedContents } from "./status-rules.ts";

/** The last promoted version that differs from the disk outside `evals/`, of those that history has. */
export function baselineIn(state: SkillState): SkillVersion | undefined {
  return promotedContents(state, state)
    .map((content) => versionWith(state, content))
    .find(Boolean);
}

/** The state, once history has its baseline. A clone may know that only from the evidence file, and finds it in git. */
export async function withBaseline(context: StorageContext, state: SkillState): Promise<SkillState> {
  const promoted = promotedContents(state, state);
  const nearest = promoted.findIndex((content) => versionWith(state, content));
  const missing = nearest < 0 ? promoted : promoted.slice(0, nearest);
  const found =
    missing.length > 0 &&
    (await (await import("./committed.ts")).findCommitted(context, state.skill, missing));
  if (!found) return state;
  return context.storage.withLock(async (history) => {
    const read = () => readState(context, history, state.skill);
    const record = async (each: SkillState) =>
      appendVersions(history.storage, [snapshotOf(each) ?? []].flat());
    const now = await read();
    if (!versionWith(now, contentDigest(found.files)))
      await record({ ...now, ...found, present: true, status: "promoted" });
    await record(await read());
    return read();
  });
}

/** `baselineIn` with its files, which leave out `evals/`. */
export async function baselineOf(
  context: StorageContext,
  skill: SkillPlace,
): Promise<{ version: number; digest: string; files: TreeFile[] } | undefined> {
  if (!(await context.storage.readHistory()) && !openEvidence(context).find(skill)) return undefined;
  const baseline = baselineIn(await withBaseline(context, await inspectSkill(context, skill)));
  if (!baseline) return undefined;
  const manifest = baseline.manifest.filter((entry) => !isEval(entry));
  const files = await readVersion(context, { ...baseline, manifest });
  return { version: baseline.version, digest: baseline.details.content, files };
}

/** The digest of the last promoted content other than `content`, which is on disk. */
export async function baselineDigestOf(
  context: StorageContext,
  skill: SkillPlace,
  content: string,
): Promise<string | undefined> {
  const history = await context.storage.readHistory();
  const known = {
    versions: (await history?.read(history.keyOf(skill))) ?? [],
    evidence: openEvidence(context).find(skill, () => content),
    folderId: folderIdOf(context),
    branch: branchOf(context.projectRoot),
  };
  return promotedContents(known, { content, status: await currentStatus(context, known, () => content) })[0];
}

/** Whether `content`, which is on disk, was put there by a revert. */
export async function isRestored(
  context: StorageContext,
  skill: SkillPlace,
  content: string,
): Promise<boolean> {
  const history = await context.storage.readHistory();
  const versions = (await history?.read(history.keyOf(skill))) ?? [];
  const since = versions.findLastIndex(({ details }) => details.content !== content) + 1;
  return versions.slice(since).some(({ details }) => details.restored !== undefined);
}

function versionWith({ versions }: SkillState, content: string): SkillVersion | undefined {
  return versions.findLast(({ details }) => !details.removed && details.content === content);
}
