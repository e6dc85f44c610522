import { extname } from "node:path";
import type { McpResource, McpResources } from "@metier/mcp";
import type { Skill } from "@metier/skills";
import { noteLoad, readPage } from "../disclosure/load.ts";
import type { ServerContext } from "./context.ts";
import { TEMPLATE } from "./mcp.prompt.ts";
import {
  filesOf,
  findFile,
  MAIN_FILE,
  readServedFile,
  SCHEME,
  type ServedSkills,
  skillsAfter,
} from "./skill-files.ts";

const PAGE_SIZE = 500;

/** The offered skills' files, as `skill://<id>/<path>`. Reading a skill's `SKILL.md` counts as loading it. */
export function skillResources(context: ServerContext): McpResources {
  return {
    template: { uriTemplate: `${SCHEME}{+name}/{+file}`, name: "skill-file", description: TEMPLATE },
    list: async (cursor) => pageAfter(await context.library.read(), cursor),
    async read(uri) {
      const library = await context.library.read();
      const found = findFile(library, uri);
      if (!found) return undefined;
      const { skill, file } = found;
      const bytes = readServedFile(found);
      if (file === MAIN_FILE)
        await noteLoad({ context, library }, readPage({ context, library }, skill), "model");
      return { bytes, mimeType: mimeTypeOf(file) };
    },
  };
}

/** A page holds whole skills. */
function pageAfter(
  library: ServedSkills,
  cursor?: string,
): { resources: McpResource[]; nextCursor?: string } {
  const skills = skillsAfter(library, cursor);
  const resources: McpResource[] = [];
  for (const skill of skills) {
    resources.push(...filesOf(library, skill).map((file) => resourceOf(skill, file)));
    if (resources.length >= PAGE_SIZE && skill !== skills.at(-1)) return { resources, nextCursor: skill.id };
  }
  return { resources };
}

function resourceOf({ id, description }: Skill, file: string): McpResource {
  const name = `${id}/${file}`;
  return {
    uri: SCHEME + name.split("/").map(encodeURIComponent).join("/"),
    name,
    description: file === MAIN_FILE ? description : undefined,
    mimeType: mimeTypeOf(file),
  };
}

function mimeTypeOf(file: string): string | undefined {
  return extname(file).toLowerCase() === ".md" ? "text/markdown" : undefined;
}
