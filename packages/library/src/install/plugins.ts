import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { MetierError, messageOf } from "@metier/core";
import { type Diagnostic, isWithin, maskSecrets, slugOf } from "@metier/skills";
import type { PlanContext } from "../changes/context.ts";
import { printable } from "../printable.ts";
import { readContents, type SourceSkill, type SourceTree } from "./contents.ts";
import { withoutCredentials } from "./credentials.ts";
import { MARKETPLACE_FILES, type Plugin, parseMarketplace } from "./formats/marketplace.ts";
import { withSourceTree } from "./quarantine.ts";
import { listedSource } from "./source.ts";
import type { FetchOptions, OfferedPlugin } from "./types.ts";

const MAX_BYTES = 16 * 1024 * 1024;

/** The plugins that a source lists at the place that was asked for. Paths of those that it holds start at its root. */
export function readPlugins({ root, subpath }: SourceTree): { plugins: Plugin[]; diagnostics: Diagnostic[] } {
  const path = MARKETPLACE_FILES.map((name) => posix.join(subpath, name)).find((each) =>
    isOwnFile(root, each),
  );
  try {
    const listed = path ? parseMarketplace(readFileSync(join(root, path)), "It") : [];
    const inSource = (plugin: Plugin) => ({
      ...plugin,
      path: posix.join(subpath, plugin.path).replace(/^\.$/, ""),
    });
    return { plugins: listed.map((plugin) => (plugin.remote ? plugin : inSource(plugin))), diagnostics: [] };
  } catch (error) {
    const message = `${messageOf(error)} Its plugins are not listed.`;
    return {
      plugins: [],
      diagnostics: [{ code: "bad-marketplace", severity: "warning", path: path ?? "", message }],
    };
  }
}

/** A plugin as a person picks it. One that a skill's name would hide goes by `name:*`. */
export function offerOf(plugin: Plugin, skills: readonly SourceSkill[]): OfferedPlugin {
  const { name, description, remote, problem } = plugin;
  const id = slugOf(name);
  return {
    id: skills.some((skill) => skill.name === id) ? `${id}:*` : id,
    description: maskSecrets(description),
    source: remote && printable(withoutCredentials(remote.address)),
    skills: remote || problem ? undefined : skillsIn(plugin, skills).map((skill) => skill.name),
    problem,
  };
}

/** A plugin's skills: among the marketplace's own, or fetched from its repository at the commit that is listed. */
export async function pluginSkills(
  context: PlanContext,
  plugin: Plugin,
  own: readonly SourceSkill[],
  options: FetchOptions,
): Promise<SourceSkill[]> {
  const { remote, problem } = plugin;
  const name = printable(plugin.name);
  if (problem) throw new MetierError("bad-source", `The plugin ${name} cannot be installed. ${problem}`);
  let skills = skillsIn(plugin, own);
  if (remote) {
    const source = listedSource(remote.address, remote.commit ?? remote.ref);
    skills = await withSourceTree(context, source, options, (tree) => {
      const path = posix.join(tree.subpath, plugin.path).replace(/^\.$/, "");
      // The pin keeps the branch or tag, so that `update` has something to follow.
      const origin = { ...tree.origin, ref: remote.commit ? remote.ref : tree.origin.ref };
      return skillsIn({ ...plugin, path }, readContents({ ...tree, origin }, path).skills);
    });
  }
  if (skills.length > 0) return skills;
  throw new MetierError(
    "no-skills",
    `The plugin ${name} has no skills, and nothing else of a plugin is installed.`,
  );
}

function skillsIn({ path, skills: folders }: Plugin, skills: readonly SourceSkill[]): SourceSkill[] {
  const below = (...places: string[]) =>
    skills.filter(({ subpath }) =>
      places.some((place) => isWithin(`/${subpath}`, posix.join("/", path, place))),
    );
  // Plugins that share the top of a repository differ only in the folders that they name.
  if (folders.length > 0)
    return below(
      ...folders.map((folder) => folder.replace(/\/?skill\.md$/i, "")),
      ...(path ? ["skills"] : []),
    );
  const usual = below("skills");
  return usual.length > 0 ? usual : below("");
}

function isOwnFile(root: string, path: string): boolean {
  const file = join(root, path);
  if (!existsSync(file) || !isWithin(realpathSync(file), realpathSync(root))) return false;
  const stats = statSync(file);
  return stats.isFile() && stats.size <= MAX_BYTES;
}
