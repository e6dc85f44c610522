import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { isWithin, pluginReferences, readSkillFiles } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import { foldersUp } from "../folders/folders.ts";

/** Where an installed skill keeps the files that it has from its plugin. */
const FOLDER = ".plugin";
// biome-ignore lint/suspicious/noTemplateCurlyInString: a placeholder of skills, which Claude Code fills too
const SKILL_DIR = "${CLAUDE_SKILL_DIR}";
const FRONTMATTER = /^\ufeff?---[\s\S]*?\n---/;
const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|(?:ba|z)?sh|ps1)$/;
const MOST_PATHS = 200;
const OTHER_PARTS = {
  hooks: "hooks/hooks.json",
  "MCP servers": ".mcp.json",
  "sub-agents": "agents",
  commands: "commands",
};

/** Says what a skill's plugin has that does not come with it. */
export function pluginNotes(sourceRoot: string, folder: string): string[] {
  const root = manifestAbove(sourceRoot, folder);
  const parts = Object.entries(OTHER_PARTS).filter(
    ([, path]) => root && root !== folder && existsSync(join(root, path)),
  );
  if (!root || parts.length === 0) return [];
  const names = new Intl.ListFormat("en").format(parts.map(([name]) => name));
  return [
    `Of the plugin ${JSON.stringify(basename(root))}, only skills are installed, and not its ${names}.`,
  ];
}

/**
 * A skill's files with those of its plugin that its body names below `${CLAUDE_PLUGIN_ROOT}`, and the body pointing at
 * them. Undefined if there are none. Lock files pin the result, as they do that of `normalised`.
 */
export function withPluginFiles(
  sourceRoot: string,
  folder: string,
  files: readonly TreeFile[],
): TreeFile[] | undefined {
  const main = files.find(({ path }) => path === "SKILL.md");
  const original = Buffer.from(main?.bytes ?? []).toString();
  const bodyStart = FRONTMATTER.exec(original)?.[0].length ?? 0;
  const references = pluginReferences(original)
    .filter(({ index }) => index >= bodyStart)
    .slice(0, MOST_PATHS);
  if (!main || references.length === 0) return undefined;
  const root =
    manifestAbove(sourceRoot, folder) ??
    above(sourceRoot, folder).find((each) => references.some(({ path }) => existsSync(join(each, path))));
  if (!root) return undefined;

  const brought = new Map<string, TreeFile>();
  const read = pluginReader(sourceRoot, root, brought);
  let text = original;
  for (const { index, text: written, path, quote } of references.toReversed()) {
    const location = join(root, path);
    const isOwn = isWithin(location, folder) && existsSync(location);
    if (!isOwn && !read(location)) continue;
    const place = isOwn ? relative(folder, location) : `${FOLDER}/${relative(root, location)}`;
    text = `${text.slice(0, index)}${SKILL_DIR}${quote}${place && `/${place}`}${text.slice(index + written.length)}`;
  }
  if (text === original) return undefined;
  const own = files.filter(({ path }) => !brought.has(path));
  return [
    ...own.map((file) => (file === main ? { ...file, bytes: Buffer.from(text) } : file)),
    ...brought.values(),
  ];
}

/** Returns a function that adds a file or folder to `brought`, with what its scripts mention beside them, and says if it could. */
function pluginReader(
  sourceRoot: string,
  root: string,
  brought: Map<string, TreeFile>,
): (location: string) => boolean {
  const within = realpathSync(sourceRoot);
  const seen = new Map<string, boolean>();
  return function read(location): boolean {
    const known = seen.get(location);
    if (known !== undefined || seen.size >= MOST_PATHS) return known ?? false;
    const files = isWithin(location, root) && location !== root ? filesAt(location, within) : [];
    seen.set(location, files.length > 0);
    for (const file of files) {
      const path = `${FOLDER}/${relative(root, file.path)}`;
      brought.set(path, { ...file, path });
    }
    const script = files.find(({ path }) => path === location && SCRIPT.test(path));
    for (const neighbour of script ? mentionedBeside(script) : []) read(neighbour);
    return files.length > 0;
  };
}

/** The files at a place, by their whole paths. Another skill's SKILL.md would become a member, so it stays behind. */
function filesAt(location: string, within: string): TreeFile[] {
  const real = existsSync(location) ? realpathSync(location) : undefined;
  if (!real || !isWithin(real, within) || relative(within, real).split("/").includes(".git")) return [];
  const isFolder = statSync(real).isDirectory();
  const place = isFolder
    ? ({ path: join(location, "SKILL.md"), shape: "folder" } as const)
    : ({ path: location, shape: "card" } as const);
  const { files, problems } = readSkillFiles(place, { within });
  if (problems.some(({ rule }) => rule === "too-large")) return [];
  return files
    .map((file) => ({ ...file, path: isFolder ? join(location, file.path) : location }))
    .filter(({ path }) => !/\/skill\.md$/i.test(path));
}

/** What a script imports or runs from its own folder: `./util.js`, `lib/x.sh`, `import util`. */
function mentionedBeside({ path, bytes }: TreeFile): string[] {
  const text = Buffer.from(bytes).toString();
  const paths = text.matchAll(/(?<![\w.])\.{1,2}\/[\w./-]+/g);
  const imported = text.matchAll(/^\s*(?:from|import) \.?(\w+)/gm);
  const words = new Set([...text.matchAll(/[\w-]+\.\w+|[\w-]+(?=\/)/g)].map(([word]) => word));
  for (const [, name = ""] of imported) words.add(name).add(`${name}.py`);
  const relatives = [...paths].flatMap(([each]) =>
    ["", ".js", ".cjs", ".mjs", ".ts"].map((end) => join(dirname(path), each + end)),
  );
  const beside = readdirSync(dirname(path))
    .filter((name) => words.has(name))
    .map((name) => join(dirname(path), name));
  return [...beside, ...relatives.filter((each) => existsSync(each) && statSync(each).isFile())].filter(
    (each) => !basename(each).startsWith("."),
  );
}

function manifestAbove(sourceRoot: string, folder: string): string | undefined {
  return above(sourceRoot, folder).find((each) => existsSync(join(each, ".claude-plugin/plugin.json")));
}

function above(sourceRoot: string, folder: string): string[] {
  return foldersUp(folder).filter((each) => isWithin(each, sourceRoot));
}
