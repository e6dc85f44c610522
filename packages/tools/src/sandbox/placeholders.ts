import { randomUUID } from "node:crypto";
import { chmodSync, mkdirSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describeError } from "@metier/core";
import { entriesOf, entryAt } from "../workspace/paths.ts";
import { cleanUpOnExit } from "./cleanup-on-exit.ts";

// The sticky bit tells a placeholder from a user's own empty folder, and is set in the step that creates it.
const STICKY = 0o1000;
const LEASE = /^\.metier-sandbox-(\d+)-/;
const ATTEMPTS = 5;

/** Whether nothing is at a path, or only a placeholder. */
export function isVacant(path: string): boolean {
  const entry = entryAt(path);
  if (!entry) return true;
  if (!entry.isDirectory() || (entry.mode & (STICKY | 0o002)) !== STICKY) return false;
  return entriesOf(path).every(({ name }) => LEASE.test(name));
}

/**
 * Creates a folder at each missing path, as a mount point for a read-only mount, until the returned function is
 * called. Commands share a placeholder, and removing it would unmount it for all. So each holds a lease on it: an
 * empty folder inside, which git does not see.
 */
export function createPlaceholders(paths: string[]): () => void {
  const name = `.metier-sandbox-${process.pid}-${randomUUID()}`;
  const leases = paths.filter(isVacant).map((place) => join(place, name));
  if (leases.length === 0) return () => {};
  const cancelCleanup = cleanUpOnExit(
    'sleep 1; rmdir "$@"',
    leases.flatMap((lease) => [lease, dirname(lease)]),
  );
  for (const lease of leases) takeLease(lease);
  return () => {
    for (const lease of leases) releaseLease(lease);
    cancelCleanup();
  };
}

// The last holder may remove the placeholder between the two steps.
function takeLease(lease: string): void {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    errorCodeOf(() => mkdirSync(dirname(lease), STICKY | 0o755));
    if (errorCodeOf(() => mkdirSync(lease)) !== "ENOENT") return;
  }
}

function releaseLease(lease: string): void {
  const place = dirname(lease);
  if (errorCodeOf(() => rmdirSync(lease))) return;
  for (const { name } of entriesOf(place)) {
    const holder = LEASE.exec(name)?.[1];
    const isStale = holder && errorCodeOf(() => process.kill(Number(holder), 0)) === "ESRCH";
    if (isStale) errorCodeOf(() => rmdirSync(join(place, name)));
  }
  // If the user has put something in it meanwhile, it is theirs now.
  if (errorCodeOf(() => rmdirSync(place)) && !isVacant(place))
    errorCodeOf(() => chmodSync(place, (entryAt(place)?.mode ?? 0o755) & ~STICKY));
}

function errorCodeOf(work: () => void): string | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    return describeError(error).code;
  }
}
