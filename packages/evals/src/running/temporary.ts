import { createHash } from "node:crypto";
import { readlinkSync } from "node:fs";
import { chmod, lstat, mkdtemp, readdir, realpath, rm } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";

const PREFIX = "metier-verify-";
const OWNER = /^metier-verify-(?<machine>[0-9a-f]{8})-(?<pid>\d+)-/;
/** After this long, a folder whose process cannot be asked about counts as left behind. */
const MAX_AGE_MS = 7 * 24 * 60 * 60 * 1000;

/**
 * Gives `work` a fresh folder that only this user can enter, and deletes it afterwards. Without a `parent` it is named
 * for its process, so that a later call can delete what a killed one left in the system's temporary folder.
 */
export async function withTemporaryFolder<T>(
  work: (folder: string) => Promise<T>,
  parent?: string,
): Promise<T> {
  if (parent === undefined) await removeAbandonedFolders();
  // An agent reads the name of its workspace, and a small model takes a long one for the answer.
  const name = parent === undefined ? `${PREFIX}${machineId()}-${process.pid}-` : "work-";
  const folder = await realpath(await mkdtemp(join(parent ?? tmpdir(), name)));
  try {
    return await work(folder);
  } finally {
    await remove(folder);
  }
}

/** Deletes the temporary folders of this user's verifications that were killed. */
export async function removeAbandonedFolders(): Promise<void> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    if (!name.startsWith(PREFIX)) continue;
    const stats = await lstat(join(tmpdir(), name)).catch(() => undefined);
    if (!stats?.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) continue;
    const { machine, pid } = OWNER.exec(name)?.groups ?? {};
    const isAbandoned =
      machine === machineId() ? !isRunning(Number(pid)) : Date.now() - stats.mtimeMs > MAX_AGE_MS;
    if (isAbandoned) await remove(join(tmpdir(), name));
  }
}

/** Containers may share a temporary folder, and each counts its processes apart. */
function machineId(): string {
  let namespace = "";
  try {
    namespace = readlinkSync("/proc/self/ns/pid");
  } catch {
    // Only Linux has one.
  }
  return createHash("sha256")
    .update(hostname() + namespace)
    .digest("hex")
    .slice(0, 8);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Never fails: what cannot be deleted must not cost a run its result. */
function remove(folder: string): Promise<void> {
  const attempt = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 2 });
  return attempt()
    .catch(() => makeWritable(folder).then(attempt))
    .catch(() => {});
}

/** An agent's tools may leave read-only folders, as Go's module cache is. */
async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true }))
    if (entry.isDirectory()) await makeWritable(join(folder, entry.name));
}
