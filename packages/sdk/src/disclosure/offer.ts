import { type Attachment, type Message, retainedIn, type Tool } from "@metier/core";
import type { Catalog, Indexing } from "@metier/skills";
import { catalogSection, matchesNote } from "./disclosure.prompt.ts";
import type { Reader } from "./load.ts";
import { matchingLines, searchTool } from "./search-tool.ts";
import { skillTool } from "./skill-tool.ts";

const MATCHES = 5;

/** Whether the host has a built-in tool offered. */
type Wants = (tool: string) => boolean;

/** The catalog and the skill tools of one request. With no skills there is neither. */
export function offerSkills(
  reader: Reader,
  wants: Wants,
  transcript: readonly Message[],
): { system?: string; tools: Tool[] } {
  const catalog = catalogFor(reader, wants);
  // A skill that only the user can load may still have pages for the model to turn.
  if (!catalog)
    return { tools: wants("skill") && retainedIn(transcript).size > 0 ? [skillTool(reader)] : [] };

  const searchable = isPartial(catalog) && wants("search_skills");
  const section = catalogSection(catalog.text, wants("skill") ? "tool" : "file", searchable);
  const search = searchable ? [searchTool(reader.library)] : [];
  if (!wants("skill")) return { system: section, tools: search };
  if (reader.context.settings.skills.placement === "tool")
    return { tools: [skillTool(reader, section), ...search] };
  return { system: section, tools: [skillTool(reader), ...search] };
}

/** The best few skills for a message, when the catalog is partial. They travel with it, so that the system prompt stays the same. */
export async function matchesFor(
  reader: Reader,
  message: string,
  wants: Wants,
  indexing: Indexing,
): Promise<Attachment[]> {
  const catalog = catalogFor(reader, wants);
  if (!catalog || !isPartial(catalog)) return [];
  const lines = await matchingLines(reader.library, message, MATCHES, {
    locations: reader.context.settings.skills.locations,
    ...indexing,
  }).catch((error) => {
    // The message of an interrupted turn is kept all the same, so that the session can go on from it.
    if (indexing.signal?.aborted) return [];
    throw error;
  });
  return lines.length > 0 ? [{ text: matchesNote(lines) }] : [];
}

function catalogFor({ context, library, contextWindow }: Reader, wants: Wants): Catalog | undefined {
  if (library.offered.length === 0) return undefined;
  if (!wants("skill") && !context.settings.skills.locations) {
    context.warn(
      'No skill reaches the model: name "skill" among the tools, or set skills.locations.',
      "no-skill-tool",
    );
    return undefined;
  }
  const catalog = library.catalog(contextWindow);
  if (isPartial(catalog))
    context.warn(
      "The catalog is partial: not every skill fits whole. Search reaches them all; see `metier skill doctor`.",
      "partial-catalog",
    );
  return catalog;
}

function isPartial({ omitted, shortened }: Catalog): boolean {
  return omitted > 0 || shortened;
}
