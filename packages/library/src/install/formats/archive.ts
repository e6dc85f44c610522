import { mkdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { gunzipSync } from "node:zlib";

/** A file or a link that is to be written below a folder. */
export type Entry = { path: string } & ({ bytes: Uint8Array; executable?: boolean } | { link: string });

/** The most that a skill may unpack to, with room for the archive's own headers. */
export const MAX_BYTES = 40 * 1024 * 1024;
const MAX_ENTRIES = 5_000;
const TOO_LARGE = "it unpacks to more than a skill may hold.";

/** The contents of a .zip or a .tar.gz. */
export async function unpack(archive: Buffer): Promise<Entry[]> {
  const entries = archive.toString("latin1", 0, 2) === "PK" ? await unzip(archive) : await untar(archive);
  if (entries.length > MAX_ENTRIES) throw new Error(TOO_LARGE);
  // What macOS adds for extended attributes.
  return entries.filter(({ path }) => !/(?:^|\/)(?:__MACOSX\/|\._)/.test(path));
}

/** Writes entries below `folder`. Links come last, so that nothing is written through one. */
export async function writeEntries(folder: string, entries: readonly Entry[]): Promise<void> {
  for (const { path } of entries) requireInside(path);
  for (const { path } of entries) await mkdir(dirname(join(folder, path)), { recursive: true });
  for (const entry of entries)
    if ("bytes" in entry)
      await writeFile(join(folder, entry.path), entry.bytes, { mode: entry.executable ? 0o755 : 0o644 });
  for (const entry of entries) if ("link" in entry) await symlink(entry.link, join(folder, entry.path));
}

export function requireInside(path: string): void {
  if (path.startsWith("/") || path.split(/[/\\]/).includes(".."))
    throw new Error(`the path ${JSON.stringify(path)} leaves the skill's folder.`);
}

async function unzip(archive: Buffer): Promise<Entry[]> {
  const { unzipSync } = await import("fflate");
  let room = MAX_BYTES;
  const files = unzipSync(archive, {
    filter({ name, size, originalSize }) {
      room -= Math.max(size, originalSize);
      if (room < 0) throw new Error(TOO_LARGE);
      return !/[/\\]$/.test(name);
    },
  });
  return Object.entries(files).map(([name, bytes]) => ({
    path: name.replaceAll("\\", "/"),
    bytes,
    // The library gives no modes.
    executable: bytes[0] === 0x23 && bytes[1] === 0x21,
  }));
}

async function untar(archive: Buffer): Promise<Entry[]> {
  const { unpackTar } = await import("modern-tar");
  const entries = await unpackTar(gunzip(archive), { strict: true });
  return entries.flatMap(({ header: { name: path, type, linkname = "", mode = 0 }, data }): Entry[] => {
    if (type === "symlink") return [{ path, link: linkname }];
    if (type === "link") return [{ path, link: posix.relative(`/${posix.dirname(path)}`, `/${linkname}`) }];
    return type === "file"
      ? [{ path, bytes: data ?? new Uint8Array(), executable: (mode & 0o100) !== 0 }]
      : [];
  });
}

function gunzip(archive: Buffer): Buffer {
  try {
    return gunzipSync(archive, { maxOutputLength: MAX_BYTES });
  } catch (error) {
    throw new Error(error instanceof RangeError ? TOO_LARGE : "it is neither a .zip nor a .tar.gz.");
  }
}
