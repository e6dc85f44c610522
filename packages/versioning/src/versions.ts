import { VersioningError } from "./error.ts";
import type { Storage, Version } from "./storage.ts";
import { manifestOf, sha256Of, type TreeFile } from "./tree.ts";

/** A version that is not yet stored. `parent` is the latest version that the caller saw, or null if there was none. */
export interface Draft<Details = unknown>
  extends Pick<Version<Details>, "key" | "parent" | "author" | "status" | "details"> {
  files: readonly TreeFile[];
}

/** Appends all of the drafts, or throws `conflict` and appends none if another writer came first. */
export async function appendVersions<Details>(
  storage: Storage,
  drafts: readonly Draft<Details>[],
): Promise<Version<Details>[]> {
  const createdAt = new Date().toISOString();
  const versions = drafts.map(({ files, ...draft }) => ({
    ...draft,
    version: (draft.parent ?? 0) + 1,
    createdAt,
    manifest: manifestOf(files),
  }));
  const blobs = new Map(drafts.flatMap(({ files }) => files.map(({ bytes }) => [sha256Of(bytes), bytes])));
  if (await storage.append(versions, blobs)) return versions;
  throw new VersioningError("conflict", "Another writer appended first. Read the history again, and retry.");
}

/** The files of a version, each checked against its hash. */
export function readTree(
  storage: Storage,
  version: Pick<Version, "version" | "manifest">,
): Promise<TreeFile[]> {
  return Promise.all(
    version.manifest.map(async ({ path, sha256, executable }) => {
      const bytes = await storage.blob(sha256);
      if (bytes && sha256Of(bytes) === sha256) return { path, bytes, executable };
      throw new VersioningError(
        "damaged-history",
        `${path} of version ${version.version} is missing or damaged in storage. Pick another version.`,
      );
    }),
  );
}
