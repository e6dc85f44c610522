import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { MetierError } from "@metier/core";
import { type Folders, folderIdOf, isSameFolder, originOf, projectKey } from "@metier/library";
import { toStoreError } from "@metier/store";
import writeFileAtomic from "write-file-atomic";
import * as z from "zod";

const FORMAT = 1;
/** A record and a project that were copied together are made in no fixed order. */
const COPYING_MS = 1_000;

/** What a person has decided about one project. It lies in their home, where the project cannot write it. */
export interface ProjectRecord {
  /** The digest of the settings that they trusted. */
  trusted?: string;
  grants: string[];
}

/** Version 0.1 wrote neither `folder` nor `origin`. */
type StoredRecord = ProjectRecord & { folder?: string; origin?: string | null };

/** One project's record. It holds for the same folder with the same origin, wherever that folder is moved. */
export interface ProjectRecordFile {
  read(): ProjectRecord;
  write(record: ProjectRecord): void;
}

export function projectRecordFile(folders: Required<Folders>): ProjectRecordFile {
  const { projectRoot: root, home } = folders;
  const records = join(home.metier, "projects");
  const file = join(records, `${projectKey(root)}.json`);
  const identify = () => ({ folder: folderIdOf(folders), origin: originOf(root) });
  let hasSearched = false;

  function write({ trusted, grants }: ProjectRecord): void {
    try {
      mkdirSync(records, { recursive: true, mode: 0o700 });
      // The project that used to be at this path may have moved, and finds its record by its folder.
      const earlier = existsSync(file) ? readRecord(file).folder : undefined;
      if (earlier && isSameFolder(earlier, folderIdOf(folders)) === false)
        renameSync(file, join(records, `${projectKey(earlier)}.json`));
      writeFileAtomic.sync(
        file,
        `${JSON.stringify({ version: FORMAT, root, ...identify(), trusted, grants }, null, 2)}\n`,
      );
    } catch (error) {
      throw toStoreError(error, file);
    }
  }

  /** Binds a record to this folder at this path. Where the home cannot be written, it holds all the same. */
  function adopt(record: ProjectRecord, from: string): void {
    try {
      write(record);
      if (from !== file) rmSync(from);
    } catch {
      hasSearched = false;
    }
  }

  function find(): { record: StoredRecord; from: string } | undefined {
    if (!existsSync(records)) return undefined;
    const { folder, origin } = identify();
    const own = existsSync(file) ? readRecord(file) : undefined;
    const hasSameOrigin = (record: StoredRecord) => record.origin === undefined || record.origin === origin;
    if (own && hasSameOrigin(own) && (isSameFolder(own.folder, folder) ?? !isMadeAfter(file, folders)))
      return { record: own, from: file };
    if (hasSearched || !folder) return undefined;
    hasSearched = true;
    const others = readdirSync(records).flatMap((name) =>
      name.endsWith(".json") ? join(records, name) : [],
    );
    const from = others.find((other) => readFileSync(other, "utf8").includes(JSON.stringify(folder)));
    const record = from && readRecord(from);
    return record && hasSameOrigin(record) ? { record, from } : undefined;
  }

  return {
    write,
    read() {
      const found = find();
      if (!found) return { grants: [] };
      const { folder, origin, ...record } = found.record;
      if (found.from !== file || origin === undefined || folder !== folderIdOf(folders))
        adopt(record, found.from);
      return record;
    },
  };
}

/** Whether the project's folder is newer than a record, and so cannot be the one that it was written for. */
function isMadeAfter(file: string, { projectRoot, home }: Required<Folders>): boolean {
  const written = statSync(file).mtimeMs + COPYING_MS;
  // A home that was restored from a backup is newer too.
  return statSync(projectRoot).birthtimeMs > written && statSync(home.metier).birthtimeMs <= written;
}

function readRecord(file: string): StoredRecord {
  const text = z.string();
  const fields = {
    folder: text.optional(),
    origin: text.nullish(),
    trusted: text.optional(),
    grants: z.array(text),
  };
  try {
    const json = JSON.parse(new TextDecoder().decode(readFileSync(file)));
    const { version: _version, ...record } = z.object({ version: z.literal(FORMAT), ...fields }).parse(json);
    return record;
  } catch (cause) {
    throw new MetierError(
      "bad-project-record",
      `${file} is damaged, or of a newer Metier. Delete it to forget this project's trust and grants.`,
      { cause },
    );
  }
}
