import { describeError, MetierError } from "@metier/core";
import { isWithin } from "@metier/skills";
import type { PlanContext } from "../changes/context.ts";
import { readContents, type SourceSkill, type SourceTree } from "./contents.ts";
import { type Family, requireInProject } from "./family.ts";
import { withSourceTree } from "./quarantine.ts";
import { pinnedSource } from "./source.ts";
import { attempt, type Outcome, type Step } from "./steps.ts";
import type { FetchOptions, Origin } from "./types.ts";

/** Fetches installed skills again, at their ref or their commit and each source once, and has `decide` look at each. */
export async function refetch(
  context: PlanContext,
  families: readonly Family[],
  options: FetchOptions & { at: "ref" | "commit" },
  decide: (family: Family, skill: SourceSkill, origin: Origin) => Promise<Step>,
): Promise<Outcome[]> {
  const groups = new Map<string, [Family, ...Family[]]>();
  for (const family of families) {
    const key = JSON.stringify([family.entry.source, family.entry[options.at]]);
    groups.set(key, [family, ...(groups.get(key) ?? [])]);
  }
  const outcomes: Outcome[] = [];
  for (const group of groups.values()) {
    try {
      const [{ entry }] = group;
      const source = pinnedSource({ ...entry, ref: entry[options.at] }, context);
      const only = group.map(({ entry: { subpath = "" } }) => subpath.replace(/\/.*/, ""));
      await withSourceTree(context, { ...source, only }, options, async (tree) => {
        for (const family of group) {
          const outcome = await attempt(family.place.id, async () => {
            requireInProject(context, family);
            return decide(family, skillOf(tree, family), tree.origin);
          });
          outcomes.push(outcome);
        }
      });
    } catch (error) {
      options.signal?.throwIfAborted();
      outcomes.push(...group.map(({ place }) => ({ id: place.id, ...describeError(error) })));
    }
  }
  return outcomes.sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** The skill at the pinned place or, if it has moved, the only one of its name. */
function skillOf(tree: SourceTree, { place, entry: { subpath = "" } }: Family): SourceSkill {
  const failure = tree.diagnostics?.find(({ path }) => isWithin(subpath, path));
  if (failure) throw new MetierError(failure.code, failure.message);
  const there = readContents(tree, subpath).skills.find((skill) => skill.subpath === subpath);
  const [skill, another] = there ? [there] : readContents(tree, "", place.id).skills;
  if (skill && !another) return skill;
  throw new MetierError(
    "not-in-source",
    `${tree.origin.source} no longer has it where it was. Install it again from where it is now, or remove it.`,
  );
}
