import { randomUUID } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import type { Database } from "./database.ts";

const STEPS = [
  "CREATE TABLE checkouts (path TEXT PRIMARY KEY, inode TEXT, origin TEXT, project TEXT NOT NULL)",
];

/** A project's folder, with what identifies it after a move or a clone. */
export interface Checkout {
  path: string;
  /** What it was cloned from: a normalised address, or a folder. */
  origin: string | null;
  /** The project's id, if one is saved in the folder. */
  mark: string | null;
}

interface Row extends Omit<Checkout, "mark"> {
  inode: string | null;
  project: string;
}

/**
 * The id of the project in a folder, the same after a move or a fresh clone. An unknown folder gets one only with
 * `create`.
 */
export function projectOf(
  db: Database,
  checkout: Checkout,
  { create }: { create: boolean },
): string | undefined {
  db.migrate("checkouts", STEPS);
  const here = { ...checkout, inode: inodeOf(checkout.path) };
  const find = () => findProjectRow(db.all<Row>("SELECT * FROM checkouts"), here);
  const row = find();
  const isCurrent = row?.path === here.path && row.inode === here.inode && row.origin === here.origin;
  if (isCurrent || (!row && !create)) return row?.project;
  return db.transaction(() => {
    const project = find()?.project ?? randomUUID();
    db.run("DELETE FROM checkouts WHERE inode = ?", here.inode);
    db.run(
      "INSERT OR REPLACE INTO checkouts VALUES (?, ?, ?, ?)",
      here.path,
      here.inode,
      here.origin,
      project,
    );
    return project;
  });
}

function findProjectRow(rows: readonly Row[], here: Checkout & Pick<Row, "inode">): Row | undefined {
  const isSameFolder = (row: Row) => (here.inode ? row.inode === here.inode : row.path === here.path);
  const isClone = (row: Row) =>
    here.origin !== null && (here.origin === row.origin || (here.origin === row.path && isStillThere(row)));
  // A mark is copied along with a template, so it yields to a different origin, and to an original still in use.
  const isMarked = (row: Row) =>
    row.project === here.mark &&
    (here.origin ? row.origin === null || here.origin === row.path : !isStillThere(row));
  return rows.find(isSameFolder) ?? rows.find(isClone) ?? rows.find(isMarked);
}

function isStillThere(row: Row): boolean {
  return existsSync(row.path) && inodeOf(row.path) === row.inode;
}

/** Identifies a folder by inode number and creation time, since inode numbers alone are reused. */
export function inodeOf(path: string): string | null {
  try {
    const { ino, birthtimeNs } = statSync(path, { bigint: true });
    return birthtimeNs > 0n ? `${ino}:${birthtimeNs}` : null;
  } catch {
    return null;
  }
}
