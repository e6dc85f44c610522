import { defineTool, type Tool } from "@metier/core";
import type { LibraryView } from "@metier/library";
import { catalogLine, type Indexing } from "@metier/skills";
import * as z from "zod";
import { SEARCH_TOOL } from "./disclosure.prompt.ts";

const RESULTS = 10;
const DESCRIPTION_LENGTH = 300;

/** `search_skills({query})`, for a library that the catalog cannot hold. */
export function searchTool(library: LibraryView): Tool {
  return defineTool({
    name: "search_skills",
    description: SEARCH_TOOL,
    schema: z.object({ query: z.string() }),
    plan: ({ query }, { signal }) => ({
      preview: { summary: `search_skills ${query}` },
      async run() {
        const lines = await matchingLines(library, query, RESULTS, { signal });
        return { content: lines.join("\n") || "No skill matches. Try other words, or go on without one." };
      },
    }),
  });
}

/** The best matches, each as a line of the catalog. */
export async function matchingLines(
  library: LibraryView,
  query: string,
  limit: number,
  { locations, ...indexing }: Indexing & { locations?: boolean } = {},
): Promise<string[]> {
  const results = await library.search(query, limit, indexing);
  return results.map(({ skill }) =>
    catalogLine(skill, { isTrial: library.isTrial, locations }, DESCRIPTION_LENGTH),
  );
}
