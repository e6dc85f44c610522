import { existsSync } from "node:fs";
import { join } from "node:path";
import { folderInstructions, otherSkillFolders, unreadFiles, userInstructions } from "@metier/agents/layout";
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
  const besideAgents = folders
    .map((folder) => ({ path: join(folder, "CLAUDE.md") }))
    .filter(({ path }) => {
      const text =
        files.some((file) => file.path === join(path, "../AGENTS.md")) &&
        readInstructionFile(path, projectRoot);
      return (
        typeof text === "string" &&
        !/^@\S*AGENTS\.md$/.test(text.trim()) &&
        !files.some((file) => file.text === text)
      );
    });
  const found = [
    ...each("AGENTS.md is read in its place. To have both, add a line `@CLAUDE.md` to that.", besideAgents),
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
