import { join } from "node:path";
import { z } from "zod";
import { readData } from "./files.ts";
import { claudeFolder, type User } from "./user.ts";

const installedSchema = z.object({ plugins: z.record(z.string(), z.unknown()) });
const marketplacesSchema = z.record(z.string(), z.object({ installLocation: z.string() }));

/** The names of the user's Claude Code plugins, and the folders that they are loaded from. */
export function claudePlugins(user: User): { names: string[]; folders: string[] } {
  const folder = join(claudeFolder(user), "plugins");
  const installed = readData(join(folder, "installed_plugins.json"), installedSchema)?.plugins ?? {};
  // A plugin from a marketplace on this disk is read where it is.
  const marketplaces = readData(join(folder, "known_marketplaces.json"), marketplacesSchema) ?? {};
  return {
    names: Object.keys(installed).map((key) => key.replace(/@.*/, "")),
    folders: [folder, ...Object.values(marketplaces).map(({ installLocation }) => installLocation)],
  };
}
