import { dirname, isAbsolute } from "node:path";
import { isWithin, maskSecrets, missingNeeds, parseSkillFile } from "@metier/skills";
import type { LibraryView } from "../discovery/view.ts";
import type { Folders } from "../folders/folders.ts";
import type { SkillPlace } from "../folders/places.ts";
import { realPath, shownPath } from "../folders/places.ts";
import { printable } from "../printable.ts";
import type { Contents, SourceSkill } from "./contents.ts";
import { familyOf } from "./pick.ts";
import type { Origin } from "./types.ts";

const LONGEST_DESCRIPTION = 200;

/** Where skills come from, for a preview. */
export function originNote({ source, ref, commit }: Origin): string {
  return `From ${source}${ref && ref !== commit ? `#${ref}` : ""}${commit ? `, commit ${commit}` : ""}`;
}

/** Warns of a source that only this machine has, in a lock file that is made for sharing. */
export function travelNote({ projectRoot }: Folders, { source }: Origin): string[] {
  return isAbsolute(source) && !isWithin(source, projectRoot)
    ? ["That is a path on this machine. For others to sync it, install from a git URL."]
    : [];
}

/** A skill's own text, quoted on one line so that it cannot pose as part of the preview. */
export function descriptionNote({ name, description }: SourceSkill): string {
  const text = maskSecrets(description).replace(/\s+/g, " ");
  const shown = text.length > LONGEST_DESCRIPTION ? `${text.slice(0, LONGEST_DESCRIPTION)}…` : text;
  return `${name}: ${JSON.stringify(shown)}`;
}

/** Notes on what is not installed: other skills of the same name, and members that cannot load. */
export function sourceNotes(skill: SourceSkill, { skills, diagnostics }: Contents): string[] {
  const rivals = skills.filter((other) => other !== skill && other.name === skill.name);
  const [rival] = rivals;
  const leftOut = diagnostics.filter(({ path }) => isWithin(path, skill.subpath));
  return [
    ...(rival
      ? [
          `${skill.name} is the one at ${printable(skill.subpath)}. To have another of that name, pick it by its place, such as ${printable(rival.subpath)}.`,
        ]
      : []),
    ...leftOut.map(({ path, message }) => maskSecrets(`${printable(path)}: ${message}`)),
  ];
}

/** What a skill and its members will lack here. */
export function needsNotes(root: SourceSkill): string[] {
  return familyOf(root).flatMap(({ id, skill: { files, notes } }) => {
    const main = files.find(({ path }) => path === "SKILL.md");
    const { metadata, body = "" } = main ? parseSkillFile(main.bytes, main.path) : {};
    const needs = metadata ? missingNeeds(metadata, body) : [];
    return [...needs.map(({ message }) => maskSecrets(`${id}: ${message}`)), ...notes];
  });
}

/** Says which skill wins, if the library has another of this id. */
export function rivalNote(
  folders: Folders,
  { registry, roots }: LibraryView,
  { id, path }: SkillPlace,
): string[] {
  const rival = registry.get(id);
  if (!rival || dirname(realPath(rival.path)) === dirname(realPath(path))) return [];
  const rank = (file: string) => roots.findIndex((root) => isWithin(file, root.path));
  const relation = rank(rival.path) < rank(path) ? "will be hidden by" : "will hide";
  return [`${id} ${relation} the skill at ${shownPath(folders, rival.path)}.`];
}
