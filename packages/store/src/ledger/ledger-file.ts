import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { formatRow, LEDGER_PATH, type LedgerRow } from "@metier/skills";
import { StoreError, toStoreError } from "../history/error.ts";

const LARGEST = 256 * 2 ** 20;
const UNION = `${basename(LEDGER_PATH)} merge=union`;
const ATTRIBUTES_PATH = `${dirname(LEDGER_PATH)}/.gitattributes`;

/** The text of a project's ledger; empty if it has none. */
export function readLedger(projectRoot: string): string {
  const file = fileWithoutLinks(projectRoot, LEDGER_PATH);
  return existsSync(file) ? readFileSync(file, "utf8") : "";
}

/**
 * Adds rows to a project's ledger, and has git merge that file by union.
 * The rows go in one `O_APPEND` write, so processes need no lock to keep them whole.
 */
export function appendToLedger(projectRoot: string, rows: readonly LedgerRow[]): void {
  if (rows.length === 0) return;
  const [file, attributes] = [
    fileWithoutLinks(projectRoot, LEDGER_PATH),
    fileWithoutLinks(projectRoot, ATTRIBUTES_PATH),
  ];
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (!existsSync(attributes) || !readFileSync(attributes, "utf8").includes(UNION))
      appendLines(attributes, [UNION]);
    appendLines(file, rows.map(formatRow));
  } catch (error) {
    throw toStoreError(error, file);
  }
}

// A cloned project chooses its own links, which must not aim an append at some other file of the user's.
function fileWithoutLinks(projectRoot: string, relativePath: string): string {
  const file = join(projectRoot, relativePath);
  let path = projectRoot;
  for (const part of relativePath.split("/")) {
    path = join(path, part);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) break;
    const kind = path === file ? "file" : "folder";
    if (kind === "file" ? !stats.isFile() : !stats.isDirectory())
      throw new StoreError(
        "bad-ledger",
        `${path} must be a real ${kind}, not a link or the like. Replace it.`,
      );
    if (stats.size > LARGEST)
      throw new StoreError("bad-ledger", `${path} is over 256 MiB. Move its oldest facts' rows elsewhere.`);
  }
  return file;
}

// An editor or a killed process can leave the last line open, and it must not swallow the next row.
function appendLines(file: string, lines: string[]): void {
  const descriptor = openSync(file, "a+");
  try {
    const { size } = fstatSync(descriptor);
    const last = Buffer.from("\n");
    if (size > 0) readSync(descriptor, last, 0, 1, size - 1);
    appendFileSync(descriptor, `${last.toString() === "\n" ? "" : "\n"}${lines.join("\n")}\n`);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
