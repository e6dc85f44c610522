import { MetierError } from "@metier/core";
import { isWithin, type Scope, type Skill, type VersionSummary } from "@metier/skills";
import { unknownSkill } from "../discovery/unknown-skill.ts";
import type { LibraryView } from "../discovery/view.ts";
import { installScopes, locationOf, normalId, type SkillPlace, userFolders } from "../folders/places.ts";
import { readPins } from "../history/pins.ts";
import { inspectSkill, placeAt, type SkillState } from "../history/state.ts";
import type { LibraryStorage, StorageContext } from "../storage/storage.ts";
import type { ChangeContext } from "./context.ts";
import { leftOutFiles } from "./left-out.ts";

/** Picks among skills of one id. */
export interface Choice {
  scope?: Scope;
  /** The path of its Markdown file. This also reaches a file that `leftOut` lists, and no other. */
  at?: string;
}

/** Every skill on disk with this id: the live one first, then those shadowed or held back. */
export function skillsNamed({ registry }: LibraryView, id: string): Skill[] {
  const live = registry.get(id);
  const hidden = [...registry.leftOut.keys()].filter((skill) => normalId(skill.id) === normalId(id));
  return live ? [live, ...hidden] : hidden;
}

/** The skills that only history knows, since they were removed or no longer load. Latest first. */
export async function goneSkills(
  context: StorageContext,
  view: LibraryView,
): Promise<{ skill: SkillPlace; head: VersionSummary }[]> {
  const { registry, roots } = view;
  const onDisk = new Set(registry.onDisk().map(locationOf));
  const bases = [context.projectRoot, ...userFolders(context), ...roots.map(({ path }) => path)];
  const isInReach = (location: string) => bases.some((base) => isWithin(location, base));
  return [...(await latestVersions(context.storage))]
    .filter(([location]) => !onDisk.has(location) && isInReach(location))
    .map(([location, head]) => ({ skill: placeAt(location, head), head }))
    .sort((a, b) => b.head.createdAt.localeCompare(a.head.createdAt));
}

/** The skill that an id means: the one in use, else one that is hidden, gone or only pinned. A `Choice` names another. */
export async function findState(
  context: ChangeContext,
  id: string,
  { scope, at }: Choice = {},
): Promise<SkillState> {
  const view = await context.read();
  const inScope = (skill: SkillPlace) =>
    (scope ?? skill.scope) === skill.scope && (at ?? skill.path) === skill.path;
  const isMeant = (skill: SkillPlace) => inScope(skill) && normalId(skill.id) === normalId(id);
  const found =
    skillsNamed(view, id).find(inScope) ??
    (await goneSkills(context, view)).find(({ skill }) => isMeant(skill))?.skill ??
    (at === undefined ? [] : leftOutFiles(view)).find(({ skill }) => isMeant(skill))?.skill ??
    installScopes(context)
      .flatMap((each) => readPins(context, each))
      .findLast(({ place }) => isMeant(place))?.place;
  if (found) return inspectSkill(context, found);
  throw new MetierError("unknown-skill", unknownSkill(id, view.registry.all().filter(inScope)));
}

async function latestVersions(storage: LibraryStorage): Promise<Map<string, VersionSummary>> {
  const histories = (await (await storage.readHistory())?.scan()) ?? [];
  return new Map(
    [...histories].flatMap(([location, versions]) => versions.slice(-1).map((head) => [location, head])),
  );
}
