import { basename } from "node:path";
import { MetierError } from "@metier/core";
import { contentDigest } from "@metier/skills";
import type { SkillEdit } from "../apply/intent.ts";
import type { PlanContext } from "../changes/context.ts";
import type { Pin } from "../history/pins.ts";
import type { SourceSkill } from "./contents.ts";
import { type Drift, readDrift } from "./drift.ts";
import { type Family, pinsOf, readFamilies } from "./family.ts";
import { normalised } from "./normalise.ts";
import { originNote } from "./notes.ts";
import { familyOf } from "./pick.ts";
import { refetch } from "./refetch.ts";
import { type Outcome, planSteps } from "./steps.ts";
import type { FetchOptions, InstallPlan, LandingOptions } from "./types.ts";

/** Plans to make the disk what the lock file pins. It fetches only what has drifted, and never moves a pin. */
export async function planSync(
  context: PlanContext,
  options: LandingOptions & FetchOptions,
): Promise<InstallPlan> {
  const { scope = "project" } = options;
  const drift = await readDrift(context, scope);
  const driftOf = ({ place }: Pin) => drift.filter((each) => each.place.path === place.path);
  const hasDrifted = (pin: Pin) => driftOf(pin).some(({ kind }) => kind !== "intact");
  const families = readFamilies(context, scope);
  const drifted = families.filter((family) => pinsOf(family).some(hasDrifted));
  const outcomes = await refetch(
    context,
    drifted.flatMap((family) => byCommit(family, pinsOf(family).filter(hasDrifted))),
    { ...options, at: "commit" },
    async ({ place, members }, skill, origin) => {
      const pins = members.flatMap(driftOf);
      const edited = pins.filter(({ kind }) => kind === "edited");
      const notes = edited.map(
        ({ place }) => `The local edits of ${place.id} are replaced. History keeps them.`,
      );
      const edits = pins.map((pin) =>
        restorationOf(pin, pin.place.id === place.id ? skill : memberOf(skill, pin)),
      );
      return { id: place.id, edits, notes: [originNote(origin), ...notes] };
    },
  );
  const restorations = families.map(({ place: { id } }) =>
    merged(
      id,
      outcomes.filter((each) => each.id === id),
    ),
  );
  const removals = drift
    .filter(({ kind }) => kind === "unpinned")
    .map(({ place, state }) => ({
      id: place.id,
      edits: [{ state, files: null }],
      notes: [`The lock file no longer has ${place.id}, so it is removed. History keeps it.`],
    }));
  return planSteps(context, "sync", [...removals, ...restorations], options);
}

/** Splits a family by pinned commit. Its pins can differ, since a revert moves only one. */
function byCommit(family: Family, pins: readonly Pin[]): Family[] {
  const visits = new Map<string, Family>();
  for (const pin of pins) {
    const { source, commit } = pin.entry;
    const key = JSON.stringify([source, commit]);
    const members = [...(visits.get(key)?.members ?? []), pin];
    visits.set(key, { place: family.place, entry: { ...family.entry, source, commit }, members });
  }
  return [...visits.values()];
}

/** A family lands whole or not at all. */
function merged(id: string, outcomes: readonly Outcome[]): Outcome {
  const steps = outcomes.filter((outcome) => "edits" in outcome);
  const whole = {
    id,
    edits: steps.flatMap(({ edits }) => edits),
    notes: steps.flatMap(({ notes }) => notes),
  };
  return outcomes.find((outcome) => "code" in outcome) ?? whole;
}

function memberOf(root: SourceSkill, { entry }: Pin): SourceSkill | undefined {
  return familyOf(root).find(({ skill }) => skill.subpath === entry.subpath)?.skill;
}

function restorationOf({ place, entry, state }: Drift, skill: SourceSkill | undefined): SkillEdit {
  for (const candidate of skill ? [skill, { ...skill, files: skill.bareFiles ?? [] }] : []) {
    const files = normalised(candidate, basename(place.id));
    if (contentDigest(files) === entry.digest) return { state, files, problems: candidate.problems };
  }
  throw new MetierError(
    "digest-mismatch",
    `What the source has for ${place.id} is not what the lock file pins. To see it and pin it: metier skill update ${place.id}`,
  );
}
