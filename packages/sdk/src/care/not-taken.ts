import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import {
  CODEX_OVERRIDE,
  folderInstructions,
  otherSkillFolders,
  unreadFiles,
  userInstructions,
} from "@metier/agents/layout";
import { foldersUp } from "@metier/library";
import type { Diagnostic } from "@metier/skills";
import { placeOf } from "../agents/place.ts";
import { readInstructionFile } from "../session/instruction-files.ts";
import type { Instructions } from "../session/instructions.ts";
import type { CareContext } from "./context.ts";

/** What other agents have here that Metier saw and did not take. */
export function notTaken(context: CareContext, { files }: Instructions): Diagnostic[] {
  const { cwd, projectRoot, env, trusted, settings } = context;
  const place = placeOf(context, env, trusted);
  if (!place) return [];
  const folders = foldersUp(cwd, projectRoot);
  const each = (message: string, found: { path: string }[]) => found.map(({ path }) => ({ path, message }));
  const servers = [{ path: join(projectRoot, ".mcp.json") }].filter(({ path }) => existsSync(path));
  const found = [
    ...folders.flatMap((folder) => passedOver(folder, files, projectRoot)),
    ...(settings.otherAgents === false
      ? each("Not read, since the setting otherAgents is false.", [
          ...otherSkillFolders(place),
          ...userInstructions(place),
          ...folders.flatMap(folderInstructions),
          ...servers,
        ])
      : each(
          "Its servers are not started. Run: metier config set mcpJson true, and then: metier trust",
          settings.mcpJson && trusted ? [] : servers,
        )),
    ...unreadFiles(place),
  ];
  return found.map((unread) => ({ code: "not-taken", severity: "info", ...unread }));
}

/** A folder has one main file of instructions. These are its others, unless they only copy or import what is read. */
function passedOver(folder: string, files: Instructions["files"], projectRoot: string) {
  const paths = [CODEX_OVERRIDE, "AGENTS.md", "CLAUDE.md"].map((name) => join(folder, name));
  const main = paths.find((path) => files.some((file) => file.path === path));
  if (!main) return [];
  return paths.flatMap((path) => {
    const text = readInstructionFile(path, projectRoot);
    if (typeof text !== "string" || /^@\S*AGENTS\.md$/.test(text.trim())) return [];
    const message = `${basename(main)} is read in its place. To have both, add a line \`@${basename(path)}\` to that.`;
    return files.some((file) => file.text === text) ? [] : { path, message };
  });
}
