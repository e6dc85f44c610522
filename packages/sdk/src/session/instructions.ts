import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { messageOf } from "@metier/core";
import { type Folders, foldersUp } from "@metier/library";
import { type Diagnostic, isWithin, realPathOf } from "@metier/skills";
import { instructionsSection, SYSTEM_PROMPT } from "./system.prompt.ts";

const NAMES = ["AGENTS.md", "CLAUDE.md"];
const MAX_BYTES = 128 * 1024;

/** The files that steer the agent, and why any was left out. */
export interface Instructions {
  /** `name` is the path from the project's root or Metier's home, so it is the same in every checkout. */
  files: { path: string; name: string; text: string }[];
  diagnostics: Diagnostic[];
}

/** What decides which instructions there are. A host's own system prompt replaces them all. */
export interface InstructionsContext extends Folders {
  readonly trusted: boolean;
  readonly host: { systemPrompt?: string };
}

/** The host's prompt, or Metier's with the instructions, and then the catalog. */
export function systemPromptOf(context: InstructionsContext, catalog: string | undefined): string {
  const sections = readInstructions(context).files.map(({ name, text }) => instructionsSection(name, text));
  return [context.host.systemPrompt ?? SYSTEM_PROMPT, ...sections, catalog].filter(Boolean).join("\n\n");
}

/** `AGENTS.md`, else `CLAUDE.md`, of Metier's home and of each folder from the project's root down to the working one. */
export function readInstructions({
  cwd,
  projectRoot,
  home,
  trusted,
  host,
}: InstructionsContext): Instructions {
  const instructions: Instructions = { files: [], diagnostics: [] };
  if (host.systemPrompt !== undefined) return instructions;
  for (const folder of new Set([...(home ? [home.metier] : []), ...foldersUp(cwd, projectRoot).reverse()])) {
    const path = NAMES.map((name) => join(folder, name)).find((file) => existsSync(file));
    if (!path) continue;
    const confined = !trusted && folder !== home?.metier;
    const read = readOne(path, confined ? projectRoot : undefined);
    const name = folder === home?.metier ? `$METIER_HOME/${basename(path)}` : relative(projectRoot, path);
    if (typeof read === "string") instructions.files.push({ path, name, text: read });
    else instructions.diagnostics.push({ ...read, severity: "error", path });
  }
  return instructions;
}

function readOne(path: string, confineTo: string | undefined): string | { code: string; message: string } {
  if (confineTo && !isWithin(realPathOf(path), confineTo))
    return {
      code: "links-out",
      message: "Held back: it links out of a project that is not trusted. Run `metier trust` to follow it.",
    };
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_BYTES)
      return {
        code: "too-large",
        message: "Not read: it must be a plain file of at most 128 KiB. Move the detail into skills.",
      };
    const bytes = readFileSync(path);
    if (!isUtf8(bytes) || bytes.includes(0))
      return { code: "not-utf8", message: "Not read: save it as UTF-8." };
    return new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
  } catch (error) {
    return { code: "unreadable", message: `Not read: ${messageOf(error)}.` };
  }
}
