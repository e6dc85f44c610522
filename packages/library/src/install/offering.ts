import { basename, dirname } from "node:path";
import { MetierError } from "@metier/core";
import { maskSecrets, readSkillFile, slugOf } from "@metier/skills";
import type { PlanContext } from "../changes/context.ts";
import { printable } from "../printable.ts";
import { type Contents, readContents, type SourceSkill } from "./contents.ts";
import { readForeignPins } from "./foreign-pins.ts";
import type { Plugin } from "./formats/marketplace.ts";
import { SKILLS_LOCK } from "./formats/skills-lock.ts";
import { type Choices, pick } from "./pick.ts";
import { pluginSkills, readPlugins } from "./plugins.ts";
import { withTypedSource } from "./quarantine.ts";
import type { Source } from "./source.ts";
import type { FetchOptions, Origin } from "./types.ts";

/** All that a source has to pick from, in memory. */
export interface Offering extends Choices {
  origin: Origin;
  /** The source itself said what to take: a name after `@`, or a lock file's pins. */
  isPicked: boolean;
}

/** Reads a folder, a repository, a site or another tool's lock file. Throws if there is nothing to install. */
export async function readOffering(
  context: PlanContext,
  source: Source,
  options: FetchOptions,
): Promise<Offering> {
  const isLock = source.kind === "local" && SKILLS_LOCK.test(basename(source.location));
  const { origin, subpath, ...found } = isLock
    ? {
        origin: { source: source.location },
        subpath: "",
        plugins: [],
        ...(await readForeignPins(context, source.location, options)),
      }
    : await readTree(context, withOwnFolder(source), options);
  if (found.skills.length + found.plugins.length === 0) throw noSkills(origin, subpath, found);

  // A plugin is fetched once, so that planning again, as to accept a block, sees the same content.
  const fetched = new Map<Plugin, SourceSkill[]>();
  const skillsOf = async (plugin: Plugin, how: FetchOptions): Promise<SourceSkill[]> => {
    const skills = fetched.get(plugin) ?? (await pluginSkills(context, plugin, found.skills, how));
    fetched.set(plugin, skills);
    return skills;
  };
  const offering = { ...found, origin, skillsOf, isPicked: isLock };
  if (!source.pick) return offering;
  const { picked: skills } = await pick(offering, { ...options, skills: [source.pick] });
  const diagnostics = found.diagnostics.filter(({ path }) =>
    skills.some(({ subpath }) => path.startsWith(`${subpath}/`)),
  );
  return { skills, diagnostics, plugins: [], skillsOf, origin: skills[0]?.origin ?? origin, isPicked: true };
}

function readTree(context: PlanContext, source: Source, options: FetchOptions) {
  return withTypedSource(context, source, options, (tree) => {
    const { skills, diagnostics } = readContents(tree, tree.subpath);
    const { plugins, diagnostics: faults } = readPlugins(tree);
    const all = [...(tree.diagnostics ?? []), ...diagnostics, ...faults];
    return { origin: tree.origin, subpath: tree.subpath, skills, plugins, diagnostics: all };
  });
}

/**
 * A local SKILL.md stands for its folder, unless it names itself otherwise, as one saved in Downloads does.
 * A marketplace.json stands for the folder whose plugins it lists.
 */
function withOwnFolder(source: Source): Source {
  const { kind, location, subpath } = source;
  const marketplace =
    /(?:^|\/)(?:(?:\.claude-plugin|\.agents\/plugins|\.github\/plugin)\/)?marketplace\.json$/;
  if (kind !== "local") return { ...source, subpath: subpath.replace(marketplace, "") };
  if (marketplace.test(location)) {
    const folder = location.replace(marketplace, "");
    return { ...source, location: folder, address: folder };
  }
  if (!/^(?:skill|_index)\.md$/i.test(basename(location))) return source;
  const folder = dirname(location);
  const name = readSkillFile(location).metadata?.name ?? basename(folder);
  return slugOf(name) === slugOf(basename(folder)) ? { ...source, location: folder } : source;
}

function noSkills({ source }: Origin, subpath: string, { diagnostics }: Contents): MetierError {
  const causes = diagnostics.slice(0, 3).map(({ path, message }) => `\n${printable(path)}: ${message}`);
  const remedy = /\.(?:zip|skill|tgz|tar(?:\.\w+)?)$/i.test(source)
    ? " Unpack it, and install the folder."
    : causes.join("") || " A skill is a folder with a SKILL.md, or a Markdown file with a description.";
  return new MetierError(
    "no-skills",
    maskSecrets(`There is no skill in ${subpath && `${subpath} of `}${source}.${remedy}`),
  );
}
