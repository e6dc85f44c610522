import { baselineVersion, isEval } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import type { SkillPlace } from "../folders/places.ts";
import type { StorageContext } from "../storage/storage.ts";
import { inspectSkill, readVersion } from "./state.ts";

/** The last promoted version that differs from the disk outside `evals/`. Its files leave out `evals/` too. */
export async function baselineOf(
  context: StorageContext,
  skill: SkillPlace,
): Promise<{ version: number; digest: string; files: TreeFile[] } | undefined> {
  if (!(await context.storage.readHistory())) return undefined;
  const { versions, content } = await inspectSkill(context, skill);
  const baseline = baselineVersion(versions, content);
  if (!baseline) return undefined;
  const manifest = baseline.manifest.filter((entry) => !isEval(entry));
  const files = await readVersion(context, { ...baseline, manifest });
  return { version: baseline.version, digest: baseline.details.content, files };
}

/** The digest of the last promoted content other than `content`. */
export async function baselineDigestOf(
  { storage }: StorageContext,
  skill: SkillPlace,
  content: string,
): Promise<string | undefined> {
  const history = await storage.readHistory();
  return history && baselineVersion(await history.read(history.keyOf(skill)), content)?.details.content;
}
