import { basename, dirname } from "node:path";
import { MetierError } from "@metier/core";
import { maskSecrets, readSkillFile, slugOf } from "@metier/skills";
import type { ChangeContext } from "../changes/context.ts";
import { installedPlace } from "../folders/places.ts";
import { printable } from "../printable.ts";
import { type Contents, readContents } from "./contents.ts";
import type { InstallContext } from "./context.ts";
import { planTarget } from "./edits.ts";
import { readFamilies } from "./family.ts";
import { descriptionNote, originNote, rivalNote, sourceNotes, travelNote } from "./notes.ts";
import { offersOf, pick } from "./pick.ts";
import { withSourceTree } from "./quarantine.ts";
import { parseSource, type Source } from "./source.ts";
import { attempt, type Outcome, planSteps } from "./steps.ts";
import type { FetchedSource, FetchOptions, InstallOptions, InstallPlan, Origin } from "./types.ts";

const MOST_DESCRIBED = 10;

/** Reads a source into memory, so that what is later shown and what lands cannot differ. */
export async function fetchSource(
  context: InstallContext & Pick<ChangeContext, "read">,
  typed: string,
  options: FetchOptions = {},
): Promise<FetchedSource> {
  const source = withOwnFolder(parseSource(typed, context));
  const { origin, contents, subpath } = await withSourceTree(context, source, options, (tree) => ({
    ...tree,
    contents: readContents(tree, tree.subpath),
  }));
  const { skills, diagnostics } = contents;
  if (skills.length === 0) {
    const causes = diagnostics.slice(0, 3).map(({ path, message }) => `\n${printable(path)}: ${message}`);
    const where = `${subpath && `${subpath} of `}${origin.source}`;
    const remedy = /\.(?:zip|skill|tgz|tar(?:\.\w+)?)$/i.test(origin.source)
      ? " Unpack it, and install the folder."
      : causes.join("") || " A skill is a folder with a SKILL.md, or a Markdown file with a description.";
    throw new MetierError("no-skills", maskSecrets(`There is no skill in ${where}.${remedy}`));
  }
  return {
    ...origin,
    skills: offersOf(skills).map((offer) => ({ ...offer, description: maskSecrets(offer.description) })),
    diagnostics,
    plan: (choice = {}) => planInstall(context, origin, contents, choice),
  };
}

/** A local SKILL.md stands for its folder, unless it names itself otherwise, as one saved in Downloads does. */
function withOwnFolder(source: Source): Source {
  const { kind, location } = source;
  if (kind !== "local" || !/^(?:skill|_index)\.md$/i.test(basename(location))) return source;
  const folder = dirname(location);
  const name = readSkillFile(location).metadata?.name ?? basename(folder);
  return slugOf(name) === slugOf(basename(folder)) ? { ...source, location: folder } : source;
}

async function planInstall(
  context: InstallContext & Pick<ChangeContext, "read">,
  origin: Origin,
  contents: Contents,
  options: InstallOptions,
): Promise<InstallPlan> {
  const { scope = "project", link, force } = options;
  const picked = pick(contents.skills, options);
  const families = readFamilies(context, scope);
  const view = await context.read();
  const outcomes: Outcome[] = [];
  for (const skill of picked) {
    const place = installedPlace(context, skill.name, scope);
    const family = families.find((each) => each.place.id === place.id);
    const outcome = await attempt(place.id, async () => {
      const step = await planTarget(context, { skill, origin, place, scope, family, link, force });
      const notes = [
        originNote(origin),
        ...(scope === "project" ? travelNote(context, origin) : []),
        ...(picked.length <= MOST_DESCRIBED ? [descriptionNote(skill)] : []),
        ...sourceNotes(skill, contents),
        ...rivalNote(context, view, place),
      ];
      return { ...step, notes: [...notes, ...step.notes] };
    });
    outcomes.push(outcome);
  }
  const unreadable = contents.diagnostics
    .filter(({ severity }) => options.all && severity === "error")
    .map(({ path, code, message }) => ({ id: printable(path), code, message: maskSecrets(message) }));
  return planSteps(context, "install", [...outcomes, ...unreadable], options);
}
