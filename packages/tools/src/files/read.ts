import { readdirSync } from "node:fs";
import { join } from "node:path";
import { imageFrom, type ToolResult, toolError } from "@metier/core";
import type { AllowedPath, FileAccess } from "../workspace/file-access.ts";
import { entryAt, realPath } from "../workspace/paths.ts";
import { missing, notText, readBytes } from "./contents.ts";
import type { FileToolContext } from "./options.ts";
import { clipEnd, linesOf } from "./text.ts";

const MAX_LINES = 2_000;
const MAX_CHARACTERS = 28_000;
const NOTE_CHARACTERS = 200;

/** The result of one `read_file` call. */
export async function read(
  { access, onRead, onTouch }: FileToolContext,
  path: string,
  {
    first,
    limit = MAX_LINES,
    outputLimit = Infinity,
  }: { first: number; limit?: number; outputLimit?: number },
): Promise<ToolResult> {
  const fileAccess = await access();
  const place = fileAccess.readable(path);
  const { real, shown } = place;
  const isFolder = entryAt(real)?.isDirectory();
  const bytes = isFolder ? undefined : readBytes(place);
  // Every kind of image has a NUL in it, so text never loads the image library.
  if (bytes?.includes(0)) return onTouch(real, await imageResult(bytes, place));
  if (!isFolder && !bytes) throw missing(place);
  const lines = bytes ? linesOf(bytes) : listing(place, fileAccess);
  if (lines.length === 0) return onTouch(real, { content: `[${shown} is empty.]` });
  if (first > lines.length) return toolError(`${shown} ends at line ${lines.length}.`);
  const room = Math.min(MAX_CHARACTERS, outputLimit - NOTE_CHARACTERS);
  const { content, whole } = excerpt(lines, first, limit, room);
  return onTouch(real, onRead && !isFolder ? await onRead(real, { content }, whole) : { content });
}

async function imageResult(bytes: Buffer, place: AllowedPath): Promise<ToolResult> {
  const image = await imageFrom(bytes);
  if (!image) throw notText(place);
  return { content: `[Image ${place.shown}, ${image.width}x${image.height}]`, images: [image] };
}

function listing({ real }: AllowedPath, fileAccess: FileAccess): string[] {
  return readdirSync(real)
    .sort()
    .flatMap((name) => {
      const target = realPath(join(real, name));
      return fileAccess.canRead(target, join(real, name))
        ? [entryAt(target)?.isDirectory() ? `${name}/` : name]
        : [];
    });
}

function excerpt(
  lines: string[],
  first: number,
  limit: number,
  room: number,
): { content: string; whole: boolean } {
  const taken: string[] = [];
  let size = 0;
  for (const line of lines.slice(first - 1, first - 1 + limit)) {
    if (taken.length > 0 && size + line.length > room) break;
    size += line.length + 1;
    taken.push(line);
  }
  const text = taken.join("\n");
  const last = first + taken.length - 1;
  const notes = [
    text.length > room && `[Line ${first} has ${text.length} characters. Read the rest with bash.]`,
    last < lines.length && `[Lines ${first}-${last} of ${lines.length}. Go on with offset ${last + 1}.]`,
  ].filter(Boolean);
  return {
    content: [clipEnd(text, room), ...notes].join("\n\n"),
    whole: first === 1 && notes.length === 0,
  };
}
