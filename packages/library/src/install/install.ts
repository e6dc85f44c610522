import { maskSecrets } from "@metier/skills";
import type { ChangeContext, PlanContext } from "../changes/context.ts";
import { installedPlace } from "../folders/places.ts";
import { printable } from "../printable.ts";
import { planTarget } from "./edits.ts";
import { readFamilies } from "./family.ts";
import { descriptionNote, needsNotes, originNote, rivalNote, sourceNotes, travelNote } from "./notes.ts";
import { type Offering, readOffering } from "./offering.ts";
import { offersOf, pick } from "./pick.ts";
import { offerOf } from "./plugins.ts";
import { parseSource } from "./source.ts";
import { attempt, type Outcome, planSteps } from "./steps.ts";
import type { FetchedSource, FetchOptions, InstallOptions, InstallPlan } from "./types.ts";

const MOST_DESCRIBED = 10;

/** Reads a source into memory, so that what is later shown and what lands cannot differ. */
export async function fetchSource(
  context: PlanContext & Pick<ChangeContext, "read">,
  typed: string,
  options: FetchOptions = {},
): Promise<FetchedSource> {
  const offering = await readOffering(context, parseSource(typed, context), options);
  const { origin, skills, plugins, diagnostics, isPicked } = offering;
  const offers = offersOf(skills).map((offer) => ({ ...offer, description: maskSecrets(offer.description) }));
  return {
    ...origin,
    skills: offers,
    plugins: plugins.map((plugin) => offerOf(plugin, skills)),
    picked: isPicked ? offers.map(({ id }) => id) : undefined,
    diagnostics,
    plan: (choice = {}) =>
      planInstall(context, offering, { ...choice, all: choice.all || (isPicked && !choice.skills?.length) }),
  };
}

async function planInstall(
  context: PlanContext & Pick<ChangeContext, "read">,
  offering: Offering,
  options: InstallOptions,
): Promise<InstallPlan> {
  const { scope = "project", link, force } = options;
  const { picked, skipped } = await pick(offering, options);
  const families = readFamilies(context, scope);
  const view = await context.read();
  const outcomes: Outcome[] = [];
  for (const skill of picked) {
    const { origin } = skill;
    const place = installedPlace(context, skill.name, scope);
    const family = families.find((each) => each.place.id === place.id);
    const outcome = await attempt(place.id, async () => {
      const step = await planTarget(context, { skill, origin, place, scope, family, link, force });
      const notes = [
        originNote(origin),
        ...(scope === "project" ? travelNote(context, origin) : []),
        ...(picked.length <= MOST_DESCRIBED ? [descriptionNote(skill)] : []),
        ...(origin === offering.origin ? sourceNotes(skill, offering) : []),
        ...needsNotes(skill),
        ...rivalNote(context, view, place),
      ];
      return { ...step, notes: [...notes, ...step.notes] };
    });
    outcomes.push(outcome);
  }
  const unreadable = offering.diagnostics
    .filter(({ severity }) => options.all && severity === "error")
    .map(({ path, code, message }) => ({ id: printable(path), code, message: maskSecrets(message) }));
  return planSteps(context, "install", [...outcomes, ...skipped, ...unreadable], options);
}
