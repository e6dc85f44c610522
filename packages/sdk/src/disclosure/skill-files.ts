import type { ToolResult } from "@metier/core";
import { skillsByRealFile } from "@metier/library";
import { noteLoad, type Reader, readPage } from "./load.ts";

/** Reading a skill's own file counts as loading it. */
export async function onFileRead(
  reader: Reader,
  file: string,
  result: ToolResult,
  whole: boolean,
): Promise<ToolResult> {
  const skill = /\.md$/i.test(file) ? skillsByRealFile(reader.library.registry).get(file) : undefined;
  // A skill that is not the model's to load is only a file to it, as when the user asks for a review of it.
  if (!skill || !reader.library.offered.includes(skill)) return result;
  const page = readPage(reader, skill);
  await noteLoad(reader, { ...page, pages: 1 }, "model");
  // A domain's members are named only in its rendering, which the file therefore cannot stand for.
  const standsForIt = whole && reader.library.registry.childrenOf(skill.id).length === 0;
  return { ...result, retained: standsForIt ? page.retained : { ...page.retained, digest: "file" } };
}
