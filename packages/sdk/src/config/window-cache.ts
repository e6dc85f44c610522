import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { WindowCache } from "@metier/providers";

const FORMAT = 1;

/** The context windows that servers have stated: one small file each in Metier's home, or in memory without one. */
export function windowCache(metierHome: string | undefined): WindowCache {
  if (!metierHome) return new Map();
  const folder = join(metierHome, "cache", "windows");
  // An address may hold a password, so the key is not written.
  const fileOf = (key: string) =>
    join(folder, `${createHash("sha256").update(key).digest("hex").slice(0, 16)}.json`);
  return {
    get: (key) =>
      ignoringErrors(() => {
        const { version, tokens, checkedAt } = JSON.parse(readFileSync(fileOf(key), "utf8"));
        const isValid =
          version === FORMAT && Number.isInteger(checkedAt) && (tokens === undefined || tokens > 0);
        return isValid ? { tokens, checkedAt } : undefined;
      }),
    set: (key, window) =>
      ignoringErrors(() => {
        mkdirSync(folder, { recursive: true, mode: 0o700 });
        writeFileSync(fileOf(key), JSON.stringify({ version: FORMAT, ...window }));
      }),
    delete: (key) => ignoringErrors(() => rmSync(fileOf(key), { force: true })),
  };
}

/** A cache that is missing, half written or read-only costs a look-up, and nothing more. */
function ignoringErrors<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
