import { join } from "node:path";
import type { Checkout, FileWrite } from "@metier/store";
import { inRealFolder } from "../folders/places.ts";
import { originOf, textAt } from "../git/repository.ts";

const MARK = ".metier/project.json";
const MARK_ID = /"id":\s*"([\w-]{8,64})"/;

/** What identifies a project after a move or a clone. */
export function checkoutAt(root: string): Checkout {
  return { path: root, origin: originOf(root), mark: MARK_ID.exec(textAt(join(root, MARK)))?.[1] ?? null };
}

/** A project with no git origin gets a file that holds its id, written with its first change. */
export function markWrites({ path, origin, mark }: Checkout, id: string): FileWrite[] {
  if (origin || mark) return [];
  const bytes = Buffer.from(`${JSON.stringify({ version: 1, id }, null, 2)}\n`);
  return [{ path: inRealFolder(join(path, MARK)), content: { bytes, executable: false } }];
}
