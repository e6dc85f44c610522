import { readFile, stat } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { unescape as decode } from "node:querystring";
import { MetierError } from "@metier/core";
import type { LibraryView } from "@metier/library";
import type { McpResource, McpResources } from "@metier/mcp";
import { listResources, type Skill } from "@metier/skills";
import { noteLoad, readPage } from "../disclosure/load.ts";
import type { ServerContext } from "./context.ts";
import { TEMPLATE } from "./mcp.prompt.ts";

const SCHEME = "skill://";
const MAIN_FILE = "SKILL.md";
const PAGE_SIZE = 500;
const MAX_PARTS = 64;
// In base64 this still fits the 10 MiB that the official SDK's clients take in one message.
const MAX_MIB = 5;

/** The offered skills' files, as `skill://<id>/<path>`. Whatever its shape, a skill's own Markdown is `SKILL.md`. */
export function skillResources(context: ServerContext): McpResources {
  return {
    template: { uriTemplate: `${SCHEME}{+name}/{+file}`, name: "skill-file", description: TEMPLATE },
    list: async (cursor) => pageAfter(await context.library.read(), cursor),
    async read(uri) {
      const library = await context.library.read();
      const found = locate(library, uri);
      if (!found) return undefined;
      const { skill, file } = found;
      const path = file === MAIN_FILE ? skill.path : join(dirname(skill.path), file);
      if ((await stat(path)).size > MAX_MIB * 2 ** 20)
        throw new MetierError("too-large", `${uri} is larger than ${MAX_MIB} MiB. Read it at ${path}.`);
      if (file === MAIN_FILE)
        await noteLoad({ context, library }, readPage({ context, library }, skill), "model");
      return { bytes: await readFile(path), mimeType: mimeTypeOf(file) };
    },
  };
}

/** Whole skills in order of id. The cursor is the last id, so that a change between pages repeats and skips nothing. */
function pageAfter(library: LibraryView, cursor = ""): { resources: McpResource[]; nextCursor?: string } {
  const skills = library.offered.filter(({ id }) => id > cursor).sort((a, b) => (a.id < b.id ? -1 : 1));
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

/** An address is only ever compared with what is listed, so none can lead out of a skill. */
function locate(library: LibraryView, uri: string): { skill: Skill; file: string } | undefined {
  if (!uri.startsWith(SCHEME)) return undefined;
  const parts = uri
    .slice(SCHEME.length)
    .replace(/\/$/, "")
    .split("/", MAX_PARTS)
    .map((part) => decode(part));
  for (let length = parts.length; length > 0; length--) {
    const skill = library.registry.get(parts.slice(0, length).join("/"));
    const file = parts.slice(length).join("/") || MAIN_FILE;
    if (skill && library.offered.includes(skill) && filesOf(library, skill).includes(file))
      return { skill, file };
  }
  return undefined;
}

function filesOf({ registry }: LibraryView, skill: Skill): string[] {
  return [MAIN_FILE, ...listResources(skill, registry.childrenOf(skill.id))];
}

function mimeTypeOf(file: string): string | undefined {
  return extname(file).toLowerCase() === ".md" ? "text/markdown" : undefined;
}
