import { readdirSync } from "node:fs";
import { join } from "node:path";
import { defineTool, type Tool, type ToolResult, toolError } from "@metier/core";
import * as z from "zod";
import { type AllowedPath, FileAccess } from "../workspace/file-access.ts";
import { entryAt, realPath } from "../workspace/paths.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { missing, notText, readBytes } from "./contents.ts";
import { clipEnd, linesOf } from "./text.ts";

const MAX_LINES = 2_000;
const MAX_CHARACTERS = 28_000;
const NOTE_CHARACTERS = 200;

/** A host's hooks into the file tools. */
export interface FileToolOptions {
  /** Sees each successful read and gives the result to use. `whole` is false if part of the file was left out. */
  onRead?(realPath: string, result: ToolResult, whole: boolean): Promise<ToolResult>;
}

/** Reads a text file or lists a folder, a bounded part at a time. */
export function readFileTool(workspace: Workspace, { onRead }: FileToolOptions): Tool {
  return defineTool({
    name: "read_file",
    description: "Read a text file or list a folder, in the workspace or in a skill.",
    schema: z.object({
      path: z.string(),
      offset: z.int().min(0).optional().describe("First line, from 1"),
      limit: z.int().min(1).optional().describe("Number of lines"),
    }),
    plan({ path, offset, limit = MAX_LINES }, { outputLimit = Infinity }) {
      const room = Math.min(MAX_CHARACTERS, outputLimit - NOTE_CHARACTERS);
      const first = offset || 1;
      const { shown } = new FileAccess(workspace).readable(path);
      return {
        preview: { summary: `Read ${shown}${first > 1 ? ` from line ${first}` : ""}` },
        async run() {
          const fileAccess = new FileAccess(workspace);
          const place = fileAccess.readable(path);
          const isFolder = entryAt(place.real)?.isDirectory();
          const lines = isFolder ? listing(place, fileAccess) : textLines(place);
          if (lines.length === 0) return { content: `[${shown} is empty.]` };
          if (first > lines.length) return toolError(`${shown} ends at line ${lines.length}.`);
          const { content, whole } = excerpt(lines, first, limit, room);
          return onRead && !isFolder ? onRead(place.real, { content }, whole) : { content };
        },
      };
    },
  });
}

function textLines(place: AllowedPath): string[] {
  const bytes = readBytes(place);
  if (!bytes) throw missing(place);
  if (bytes.includes(0)) throw notText(place);
  return linesOf(bytes);
}

function listing({ real }: AllowedPath, fileAccess: FileAccess): string[] {
  return readdirSync(real)
    .sort()
    .flatMap((name) => {
      const target = realPath(join(real, name));
      return fileAccess.canRead(target) ? [entryAt(target)?.isDirectory() ? `${name}/` : name] : [];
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
