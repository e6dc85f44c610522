import { posix } from "node:path";
import * as z from "zod";
import { firstIssue, parseJson } from "./json.ts";

/** Where Claude Code, Codex and Copilot look for a repository's list of plugins. The first that is there counts. */
export const MARKETPLACE_FILES = [
  ".claude-plugin/marketplace.json",
  ".agents/plugins/marketplace.json",
  ".github/plugin/marketplace.json",
  "marketplace.json",
];

/** A plugin as a marketplace lists it. */
export interface Plugin {
  name: string;
  description: string;
  /** Its folder, in the marketplace's repository or in `remote`. Empty at the top. */
  path: string;
  /** The folders of its skills, from `path`, if the marketplace names them. */
  skills: string[];
  remote?: { address: string; ref?: string; commit?: string };
  /** Why it cannot be installed. */
  problem?: string;
}

const text = z.string().nullish();
const MARKETPLACE = z.object({
  metadata: z.object({ pluginRoot: text }).nullish(),
  plugins: z.array(z.unknown()),
});
const ENTRY = z.object({
  name: z.string().trim().min(1),
  description: text.catch(""),
  skills: z
    .union([z.array(z.string()), z.string()])
    .nullish()
    .catch(undefined),
  source: z.union(
    [
      z.string(),
      z.object({ source: text, repo: text, url: text, path: text, ref: text, sha: text, commit: text }),
    ],
    "it must be a path, or an object that names a repository",
  ),
});
const ADDRESS = /^(?:\w+:\/\/|\w[\w.-]*@|github:)/;

/** The plugins of a marketplace.json. One that is faulty costs no other. */
export function parseMarketplace(bytes: Uint8Array, file: string): Plugin[] {
  const { metadata, plugins } = parseJson(bytes, MARKETPLACE, file);
  return plugins.map((entry, index) => {
    const parsed = ENTRY.safeParse(entry);
    if (parsed.success) return pluginOf(parsed.data, metadata?.pluginRoot ?? "");
    const name = ENTRY.pick({ name: true }).safeParse(entry).data?.name ?? `plugin-${index + 1}`;
    return {
      name,
      description: "",
      path: "",
      skills: [],
      problem: `Its entry is faulty: ${firstIssue(parsed.error)}.`,
    };
  });
}

function pluginOf({ name, description, skills, source }: z.infer<typeof ENTRY>, pluginRoot: string): Plugin {
  const plugin = { name, description: description ?? "", skills: [skills ?? []].flat().map(tidy), path: "" };
  if (typeof source === "string") {
    if (ADDRESS.test(source)) return { ...plugin, remote: { address: source } };
    // Many marketplaces set pluginRoot and still write each path in full.
    const isWhole = source.startsWith(".") && `${tidy(source)}/`.startsWith(`${tidy(pluginRoot)}/`);
    return { ...plugin, path: tidy(isWhole || tidy(source) === "" ? source : `${pluginRoot}/${source}`) };
  }
  const address = source.url ?? source.repo;
  const path = tidy(source.path ?? "");
  const pin = { ref: source.ref ?? undefined, commit: source.sha ?? source.commit ?? undefined };
  if (address && source.source !== "archive") return { ...plugin, path, remote: { address, ...pin } };
  if (source.source === "local") return { ...plugin, path };
  const kind = JSON.stringify(source.source ?? "unknown");
  return { ...plugin, problem: `Its source is of the kind ${kind}. Get it by hand, and install its folder.` };
}

function tidy(path: string): string {
  return posix.normalize(`./${path.replaceAll("\\", "/")}`).replace(/^\.\/?$|\/$/, "");
}
