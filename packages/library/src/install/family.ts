import { MetierError } from "@metier/core";
import { isWithin } from "@metier/skills";
import type { Folders } from "../folders/folders.ts";
import type { OwnScope } from "../folders/places.ts";
import { agentSkills, realPath } from "../folders/places.ts";
import { type Pin, readPins } from "../history/pins.ts";

/** An installed skill with its installed members, which are fetched and changed together. */
export interface Family extends Pin {
  members: Pin[];
}

/** A scope's lock file, by top-level skill. */
export function readFamilies(folders: Folders, scope: OwnScope): Family[] {
  const families = new Map<string, Family>();
  for (const pin of readPins(folders, scope)) {
    const { id } = pin.place;
    const family = [...families.values()].find(({ place }) => id.startsWith(`${place.id}/`));
    if (family) family.members.push(pin);
    else families.set(id, { ...pin, members: [] });
  }
  return [...families.values()];
}

export function pinsOf(family: Family): Pin[] {
  return [family, ...family.members];
}

/** A cloned project's lock file and links are untrusted: together they could direct a write to any path. */
export function requireInProject(context: Folders & { trusted: boolean }, family: Family): void {
  if (context.trusted || family.place.scope !== "project") return;
  const paths = pinsOf(family).flatMap(({ place, entry }) =>
    entry.links?.includes("claude") ? [place.path, agentSkills(context, "project", "claude")] : place.path,
  );
  if (paths.every((path) => isWithin(realPath(path), context.projectRoot))) return;
  throw new MetierError(
    "untrusted",
    "A link would take it out of the project. If you meant that, run `metier trust`.",
  );
}
