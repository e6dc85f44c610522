import type { Tool } from "@metier/core";
import type { LibraryView } from "@metier/library";
import { catalogBudget } from "@metier/library";
import { buildCatalog } from "@metier/skills";
import { catalogSection, SKILL_TOOL } from "../disclosure/disclosure.prompt.ts";
import { searchTool } from "../disclosure/search-tool.ts";
import { skillTool } from "../disclosure/skill-tool.ts";
import type { ServerContext } from "./context.ts";
import { SEARCH_HINT } from "./mcp.prompt.ts";

/** The length at which a client cuts a tool's description, by the client's name. */
const DESCRIPTION_LIMITS = new Map([["claude-code", 2_048]]);

/** `skill` and `search_skills` for one request. They are made anew each time, so no load counts as a repeat. */
export function servedTools(context: ServerContext, library: LibraryView, client = ""): Tool[] {
  const section = (lines: string): string => `${SEARCH_HINT}\n${catalogSection(lines, "tool", false)}`;
  const room =
    (DESCRIPTION_LIMITS.get(client) ?? Infinity) - Buffer.byteLength(`${SKILL_TOOL}\n${section("")}`);
  const { pinned, topK } = context.settings.skills;
  const { text } = buildCatalog(library.offered, {
    budget: Math.min(catalogBudget(context.settings.skills), room),
    topK,
    pinned: pinned.flatMap((id) => library.registry.get(id)?.id ?? []),
    isTrial: library.isTrial,
  });
  return [skillTool({ context, library }, section(text)), searchTool(library)];
}
