import { type FSWatcher, lstatSync, readFileSync, statfsSync, statSync, watch } from "node:fs";
import { stampOf } from "./stamp.ts";
import { isCurrent, type Survey } from "./survey.ts";

/** Fewer places are looked at in about a millisecond. */
const FEWEST_PLACES = 200;
/** No event tells of a write through a hard link elsewhere, so every file is still looked at this often. */
const LONGEST_QUIET_MS = 10_000;
/** Editors and build tools draw on the same allowance of watches. */
const SHARE_OF_ALLOWANCE = 0.25;
/** ext4, btrfs, xfs, zfs, f2fs, overlay and tmpfs. A network's file system reports no other machine's writes. */
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0x794c7630, 0x01021994,
]);

type Place = Survey["places"][number];

/**
 * Tells whether one root's survey still holds from file events, in place of a `stat` for each file. It works only on
 * Linux, which queues an event before the write returns. Wherever it cannot be sure, it looks at every file.
 */
export class SurveyWatch {
  readonly #watched = new Map<string, { stamp: string; isLink: boolean; watcher: FSWatcher }>();
  /** Set while no event has come since every file was looked at. `unwatched` are the places that raise none. */
  #quiet: { survey: Survey; unwatched: Place[]; until: number } | undefined;
  #isOff = process.platform !== "linux";

  isCurrent(survey: Survey): boolean {
    const quiet = this.#quiet;
    if (quiet?.survey === survey && performance.now() < quiet.until && quiet.unwatched.every(isUnchanged))
      return true;
    this.#quiet = undefined;
    // Watching comes first, so that a change shows either in the look or as an event.
    const unwatched = this.#cover(survey.places);
    if (!isCurrent(survey)) return false;
    if (unwatched) this.#quiet = { survey, unwatched, until: performance.now() + LONGEST_QUIET_MS };
    return true;
  }

  close(): void {
    this.#isOff = true;
    for (const path of this.#watched.keys()) this.#drop(path);
  }

  /** Watches each folder. Returns the other places, and the root and the links, since a folder above them may move. */
  #cover(places: readonly Place[]): Place[] | undefined {
    if (this.#isOff) return undefined;
    try {
      const isWorthIt = places.length >= FEWEST_PLACES && places.length <= allowance() * SHARE_OF_ALLOWANCE;
      const stamps = new Map(isWorthIt ? places.map(({ path, stamp }) => [path, stamp]) : []);
      for (const [path, { stamp }] of this.#watched) if (stamps.get(path) !== stamp) this.#drop(path);
      if (!isWorthIt) return undefined;
      return places.filter((place, index) => {
        const folder = this.#watched.get(place.path) ?? this.#add(place);
        return !folder || folder.isLink || index === 0;
      });
    } catch {
      this.close();
      return undefined;
    }
  }

  /** Undefined for what is not a folder that may be read. Throws where events cannot be relied on. */
  #add({ path, stamp }: Place): { isLink: boolean } | undefined {
    try {
      if (!statSync(path).isDirectory()) return undefined;
      if (!LOCAL_FILE_SYSTEMS.has(statfsSync(path).type)) throw new Error(`${path} is not on a local disk.`);
      const isLink = lstatSync(path).isSymbolicLink();
      // The event may be of the folder's own end, so its watcher is not used again.
      const drop = (): void => this.#drop(path);
      const folder = { stamp, isLink, watcher: watch(path, { persistent: false }, drop).on("error", drop) };
      this.#watched.set(path, folder);
      return folder;
    } catch (error) {
      const code = error instanceof Error && "code" in error ? String(error.code) : "";
      if (["ENOENT", "ENOTDIR", "EACCES", "ELOOP"].includes(code)) return undefined;
      throw error;
    }
  }

  #drop(path: string): void {
    this.#quiet = undefined;
    this.#watched.get(path)?.watcher.close();
    this.#watched.delete(path);
  }
}

function isUnchanged({ path, stamp }: Place): boolean {
  return stampOf(path) === stamp;
}

function allowance(): number {
  return Number(readFileSync("/proc/sys/fs/inotify/max_user_watches", "utf8"));
}
