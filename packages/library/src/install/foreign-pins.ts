import { statSync } from "node:fs";
import { join } from "node:path";
import { describeError, MetierError } from "@metier/core";
import { type Diagnostic, slugOf } from "@metier/skills";
import type { PlanContext } from "../changes/context.ts";
import { type Contents, readContents, type SourceSkill, type SourceTree } from "./contents.ts";
import { findCommit } from "./export-commit.ts";
import { type ForeignPin, hasHash, readSkillsLock } from "./formats/skills-lock.ts";
import { withQuarantine, withSourceTree, withTypedSource } from "./quarantine.ts";
import { parseSource, type Source, withRef } from "./source.ts";
import type { FetchOptions } from "./types.ts";

/** The skills that a skills-lock.json pins, each source fetched once. One that cannot be had as pinned is a diagnostic. */
export async function readForeignPins(
  context: PlanContext,
  file: string,
  options: FetchOptions,
): Promise<Contents> {
  const groups = new Map<string, [ForeignPin, ...ForeignPin[]]>();
  for (const pin of readSkillsLock(file)) {
    const key = JSON.stringify([pin.source, pin.ref]);
    groups.set(key, [pin, ...(groups.get(key) ?? [])]);
  }
  const skills: SourceSkill[] = [];
  const diagnostics: Diagnostic[] = [];
  const fail = (pins: readonly ForeignPin[]) => (error: unknown) => {
    options.signal?.throwIfAborted();
    for (const { name } of pins) diagnostics.push({ ...describeError(error), severity: "error", path: name });
  };
  const take = async (pins: [ForeignPin, ...ForeignPin[]]): Promise<void> => {
    const [{ source: typed, ref }] = pins;
    const source = {
      ...withRef(parseSource(typed, context), ref),
      only: pins.map(({ name }) => slugOf(name)),
    };
    await withTypedSource(context, source, options, async (tree) => {
      for (const pin of pins.toReversed())
        await asPinned(context, { source, tree, pin }, options).then(
          (skill) => skills.push(skill),
          fail([pin]),
        );
    });
  };
  for (const pins of groups.values()) await take(pins).catch(fail(pins));
  return { skills, diagnostics };
}

/** The skill as the source has it now or, if that has another hash, as its latest commit with the pinned one has it. */
async function asPinned(
  context: PlanContext,
  { source, tree, pin }: { source: Source; tree: SourceTree; pin: ForeignPin },
  options: FetchOptions,
): Promise<SourceSkill> {
  const { hash } = pin;
  const skill = skillOf(tree, pin);
  const location = join(tree.root, skill.subpath);
  if (!hash || !statSync(location).isDirectory() || hasHash(location, hash)) return skill;
  const places = [...new Set([skill.subpath, pin.subpath ?? skill.subpath])];
  const commit =
    source.kind === "git" && tree.origin.commit
      ? await withQuarantine(context, (scratch) =>
          findCommit(
            context.env,
            source,
            { scratch, places, isWanted: (folder) => hasHash(folder, hash) },
            options,
          ),
        )
      : undefined;
  if (!commit)
    throw new MetierError(
      "digest-mismatch",
      `What its source has is not what the lock file pins. To take what is there now: metier skill install ${tree.origin.source}${pin.ref ? `#${pin.ref}` : ""} --skill ${skill.name}`,
    );
  return withSourceTree(context, { ...source, ref: commit }, options, (earlier) =>
    skillOf({ ...earlier, origin: { ...tree.origin, commit } }, pin),
  );
}

function skillOf(tree: SourceTree, { name, subpath }: ForeignPin): SourceSkill {
  const placed = subpath === undefined ? [] : readContents(tree, subpath).skills;
  const skill =
    placed.find((each) => each.subpath === subpath) ??
    readContents(tree, tree.subpath, slugOf(name)).skills[0];
  if (skill) return skill;
  const cause = tree.diagnostics?.find(({ path }) => path === slugOf(name));
  throw new MetierError(
    cause?.code ?? "not-in-source",
    cause?.message ?? `${tree.origin.source} no longer has it.`,
  );
}
