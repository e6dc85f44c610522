import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fieldsOf, isFolder, isWithin, readFields, realPath, textsIn } from "../files.ts";
import { claudeFolder, type User } from "../user.ts";
import type { Place } from "./place.ts";
import { claudeSettings } from "./settings.ts";

type Fields = ReturnType<typeof fieldsOf>;

/** A plugin that Claude Code has installed. */
export interface Plugin {
  name: string;
  /** `<name>@<marketplace>`, as the settings have it. */
  key: string;
  /** Its files; Claude Code's list of plugins, if they are gone. */
  root: string;
  /** `needs-trust`: only a project that is not trusted enables it. */
  state: "enabled" | "disabled" | "needs-trust" | "missing";
  /** Its manifest, over its marketplace's entry. */
  declared: Fields;
  /** The folders and files that hold its skills, and its commands. */
  skills: string[];
  commands: string[];
}

/** The plugins that are installed for the user or for this project. */
export function pluginsIn(place: Place): Plugin[] {
  const list = join(claudeFolder(place), "plugins/installed_plugins.json");
  const installed = Object.entries(fieldsOf(readFields(list).plugins));
  const settings = installed.length > 0 ? claudeSettings(place, [place.projectRoot]) : [];
  return installed.flatMap(([key, value]): Plugin | [] => {
    // The first format had one record for each plugin; the second has one for each scope.
    const records = [value].flat().map(fieldsOf);
    const own = records.find(({ projectPath }) =>
      textsIn(projectPath).some((path) => place.folders.includes(realPath(path))),
    );
    const record = own ?? records.find(({ projectPath }) => projectPath === undefined);
    if (!record) return [];
    const [name = key, marketplace = ""] = key.split(/(?!^)@/);
    const saying = settings.filter(({ values }) => fieldsOf(values.enabledPlugins)[key] !== undefined);
    const enables = (file = saying[0]): boolean => Boolean(fieldsOf(file?.values.enabledPlugins)[key]);
    const isUsersChoice = own || place.trusted || saying.some((file) => !file.folder && enables(file));
    const [root = list] = textsIn(record.installPath).filter(isFolder);
    const state = !enables(saying.at(-1))
      ? "disabled"
      : root === list
        ? "missing"
        : isUsersChoice
          ? "enabled"
          : "needs-trust";
    if (state !== "enabled") return { name, key, root, state, declared: {}, skills: [], commands: [] };
    const manifest = readFields(join(root, ".claude-plugin/plugin.json"));
    const entry = fieldsOf(
      record.entryDeclarations ?? (manifest.name ? {} : entryOf(place, marketplace, name)),
    );
    return {
      name,
      key,
      root,
      state,
      declared: { ...entry, ...manifest },
      ...contentsOf(root, manifest, entry),
    };
  });
}

/** The names of all the user's plugins, and every folder that one may be loaded from. */
export function claudePlugins(user: User): { names: string[]; folders: string[] } {
  const folder = join(claudeFolder(user), "plugins");
  const keys = Object.keys(fieldsOf(readFields(join(folder, "installed_plugins.json")).plugins));
  // Claude Code reads a plugin from a marketplace on this disk where it is.
  return {
    names: keys.map((key) => key.replace(/@.*/, "")),
    folders: [folder, ...marketplaces(user).values()],
  };
}

/** As Claude Code has it: a manifest adds to `skills/` and replaces `commands/`, and a marketplace's entry picks the skills. */
function contentsOf(root: string, manifest: Fields, entry: Fields): Pick<Plugin, "skills" | "commands"> {
  const inside = (paths: unknown): string[] =>
    textsIn(paths)
      .map((path) => resolve(root, path))
      .filter((path) => isWithin(path, resolve(root)) && existsSync(path));
  const skills = [...inside(entry.skills ?? "skills"), ...inside(manifest.skills)];
  return {
    skills: skills.length === 0 && existsSync(join(root, "SKILL.md")) ? [root] : [...new Set(skills)],
    commands: inside(manifest.commands ?? entry.commands ?? "commands"),
  };
}

function entryOf(user: User, marketplace: string, name: string): unknown {
  const folder = marketplaces(user).get(marketplace);
  const entries = folder && readFields(join(folder, ".claude-plugin/marketplace.json")).plugins;
  return [entries].flat().find((entry) => fieldsOf(entry).name === name);
}

function marketplaces(user: User): Map<string, string> {
  const known = Object.entries(readFields(join(claudeFolder(user), "plugins/known_marketplaces.json")));
  return new Map(
    known.flatMap(([name, each]) => textsIn(fieldsOf(each).installLocation).map((folder) => [name, folder])),
  );
}
