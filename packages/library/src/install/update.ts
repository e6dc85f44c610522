import { MetierError } from "@metier/core";
import type { PlanContext } from "../changes/context.ts";
import type { OwnScope } from "../folders/places.ts";
import { normalId } from "../folders/places.ts";
import { planTarget } from "./edits.ts";
import { type Family, pinsOf, readFamilies } from "./family.ts";
import { originNote } from "./notes.ts";
import { refetch } from "./refetch.ts";
import { planSteps } from "./steps.ts";
import type { InstallPlan, UpdateOptions } from "./types.ts";

/** Plans to bring installed skills to what their sources have now. One that cannot be checked is skipped, never current. */
export async function planUpdate(context: PlanContext, options: UpdateOptions): Promise<InstallPlan> {
  const { scope = "project", skills: ids = [], force } = options;
  const all = readFamilies(context, scope);
  const families = ids.length > 0 ? [...new Set(ids.map((id) => familyNamed(all, id, scope)))] : all;
  const outcomes = await refetch(
    context,
    families,
    { ...options, at: "ref" },
    async (family, skill, origin) => {
      const step = await planTarget(context, {
        skill,
        origin,
        place: family.place,
        scope,
        family,
        force,
        isUpdate: true,
      });
      const moved =
        skill.subpath === (family.entry.subpath ?? "") ? [] : [`${step.id} has moved in its source.`];
      return { ...step, notes: [originNote(origin), ...moved, ...step.notes] };
    },
  );
  return planSteps(context, "update", outcomes, options);
}

function familyNamed(families: readonly Family[], id: string, scope: OwnScope): Family {
  const family = families.find((each) => pinsOf(each).some(({ place }) => place.id === normalId(id)));
  if (family) return family;
  const known = families.map(({ place }) => place.id).join(", ") || "none";
  const where = scope === "user" ? "for this user" : "in this project (for your own skills, pass --global)";
  throw new MetierError("unknown-skill", `"${id}" is not installed ${where}. Installed: ${known}.`);
}
