import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { parse, resolve } from "node:path";
import {
  type ApprovalPolicy,
  type Attachment,
  type Image,
  MetierError,
  messageOf,
  type ToolContext,
  type ToolResult,
  toolError,
} from "@metier/core";
import { withHome } from "@metier/library";
import { fileTools, type Workspace } from "@metier/tools";
import type { SessionEvent } from "./session.ts";
import { fileNote, notAttachedNote } from "./system.prompt.ts";

const MAX_FILES = 20;
const MAX_CHARACTERS = 30_000;
const WORD =
  /(?<=^|[\s(])(?<at>@)?(?:"(?<double>(?:\\"|[^"\n]){1,1000})"|'(?<single>(?:'\\''|'"'"'|[^'\n]){1,1000})'|(?<bare>(?:\\ |[^\s(])(?:\\ |\S)*))/g;
const DROPPED_IMAGE = /^[/~].*\.(?:png|jpe?g|gif|webp)$/i;

/**
 * The files that a message names as `@path` or `@"a path"`, and the images whose paths were dropped into it.
 * A word such as `@alice`, `@types/node` or `@app.get` counts only if there is such a file.
 */
export function mentionedFiles(message: string, cwd: string): string[] {
  const exists = (path: string) => existsSync(resolve(cwd, withHome(path, homedir())));
  const paths = [...message.matchAll(WORD)].flatMap(({ groups = {} }) => {
    const typed = unquoted(groups);
    const trimmed = typed.replace(/[.,;:!?)。，]{1,5}$/, "");
    if (!groups.at) return DROPPED_IMAGE.test(trimmed) && exists(trimmed) ? [trimmed] : [];
    const found = [typed, trimmed].find((path) => path && exists(path));
    return found ?? (/\/.*\.[a-z]\w{0,3}$/i.test(trimmed) ? trimmed : []);
  });
  return [...new Set(paths)];
}

// A terminal quotes a dropped path for a shell. A backslash before a letter is Windows's slash.
function unquoted({ double, single, bare = "" }: Record<string, string | undefined>): string {
  return (
    double?.replace(/\\(["$`])/g, "$1") ??
    single?.replace(/'\\''|'"'"'/g, "'") ??
    bare.replace(/\\([ !"#$&'()*,;<=>?[\]^`{|}~])/g, "$1")
  );
}

/** What attaching needs of a session. */
interface Attacher {
  workspace: Workspace;
  policy: ApprovalPolicy;
  contextWindow: number | undefined;
  signal: AbortSignal;
  emit(event: SessionEvent): void;
}

/** Reads files for a message as `read_file` would, but outside the workspace too, since the user has named them. */
export async function attachFiles(
  paths: readonly string[],
  { workspace, policy, contextWindow = Infinity, signal, emit }: Attacher,
): Promise<{ attachments: Attachment[]; images: Image[] }> {
  if (paths.length > MAX_FILES)
    throw new MetierError(
      "too-many-files",
      `A message can have ${MAX_FILES} files attached, not ${paths.length}.`,
    );
  const readable = () => [parse(workspace.root).root, ...workspace.skillFolders()];
  const anywhere = { ...workspace, skillFolders: readable };
  // Together they get about a third of the window.
  const outputLimit = Math.min(MAX_CHARACTERS, Math.floor((contextWindow * 1.3) / paths.length));
  const attachments: Attachment[] = [];
  const images: Image[] = [];
  for (const [index, path] of paths.entries()) {
    const call = { id: `attached_${index}`, name: "read_file" };
    emit({ type: "tool-start", ...call, preview: { summary: `Attach ${path}` } });
    const result = await read(path, anywhere, policy, { signal, messages: [], outputLimit }).catch((error) =>
      toolError(messageOf(error)),
    );
    emit({ type: "tool-end", ...call, result, denied: false });
    attachments.push({
      text: fileNote(path, result.isError ? notAttachedNote(result.content) : result.content),
    });
    images.push(...(result.images ?? []));
  }
  return { attachments, images };
}

async function read(
  path: string,
  workspace: Workspace,
  policy: ApprovalPolicy,
  call: ToolContext,
): Promise<ToolResult> {
  const tool = fileTools(workspace).find(({ name }) => name === "read_file");
  let step = (await tool?.plan({ path }, call)) ?? toolError("There is no read_file.");
  while ("run" in step) {
    const denial = await policy.denial("read_file", step, call);
    step = denial ? toolError(denial) : await step.run();
  }
  return step;
}
