import { dirname, posix, relative, sep } from "node:path";
import { claudeDenyRules } from "@metier/agents/layout";
import { type Environment, type Folders, foldersUp, type Warn } from "@metier/library";
import { pathPermissions } from "@metier/tools";

const RULE = /^(?<name>[^(]+?)\s*(?:\((?<pattern>.*)\))?$/s;
const READERS = ["read_file", "grep", "glob"];
const WRITERS = ["write_file", "edit_file"];

/** Metier's tools for each of Claude Code's, by its name in lower case. `bash` and `task` are the same in both. */
const CLAUDE_TOOLS = new Map([
  ["read", READERS],
  ["edit", WRITERS],
  ["write", WRITERS],
  ["multiedit", WRITERS],
  ["webfetch", ["web_fetch"]],
  ["agent", ["task"]],
  ["askuserquestion", ["ask_user"]],
]);

export type Place = Folders & { env: Environment; warn?: Warn };

/** The settings file of Claude Code's that has a rule, and the project's folder that has the file, if one does. */
type Source = { file?: string; folder?: string };

/** The user's and the project's deny rules, with those of Claude Code's settings, in Metier's own terms. */
export function denyRulesOf(place: Place, own: readonly string[] = []): string[] {
  const { home, env, cwd, projectRoot } = place;
  const onBroken = (file: string) =>
    place.warn?.(
      `${file} is not plain JSON in UTF-8, so a deny rule in it may be missed. Look for a comment, or a comma too many.`,
      "unread-deny-rules",
    );
  const claude = home ? claudeDenyRules({ home: home.user, env }, foldersUp(cwd, projectRoot), onBroken) : [];
  const rules = [
    ...own.flatMap((rule) => translateRule(rule, place)),
    ...claude.flatMap(({ rule, ...source }) => translateRule(rule, place, source)),
  ];
  return [...new Set(rules)];
}

/** A rule in Metier's terms, whichever agent's it is written in. */
export function translateRule(rule: string, place: Place, source: Source = {}): string[] {
  const { name = "", pattern = "" } = RULE.exec(rule.trim())?.groups ?? {};
  const tools = CLAUDE_TOOLS.get(name.toLowerCase());
  if (!pattern.trim()) return /^mcp__(?!.*__|.*\*$)/.test(name) ? [`${name}__*`] : (tools ?? [name]);
  const [tool = name.toLowerCase()] = tools ?? [];
  const rulesFor = (patterns: string[]) => patterns.map((each) => `${tool}(${each})`);
  if (tools === READERS || tools === WRITERS) return rulesFor(claudePaths(plainPath(pattern), place, source));
  if ([...READERS, ...WRITERS].includes(tool)) return rulesFor(ownPaths(plainPath(pattern)));
  return rulesFor([pattern.replace(/^domain:/, "")]);
}

// In `.gitignore` a leading slash is the project's root, and elsewhere the machine's. Either may be meant.
function ownPaths(path: string): string[] {
  return /^\/[^/]/.test(path) ? [path, `.${path}`] : [path];
}

// A backslash before a name is Windows's slash; before a wildcard it is an escape.
function plainPath(typed: string): string {
  return typed
    .trim()
    .replace(/^(["'])(.*)\1$/s, "$2")
    .replace(/\\(?=[\w.])/g, "/");
}

// To Claude Code `/x` starts at the folder that has the settings, or beside the user's settings, and `./x` at the working folder.
function claudePaths(path: string, { cwd, projectRoot, home }: Place, { file, folder }: Source): string[] {
  // A path that starts with the home folder was meant as an absolute one, though Claude Code does not take it so.
  if (/^(?:\/\/|~|\$\{?HOME\b|[a-zA-Z]:\/)/.test(path) || (home && path.startsWith(`${home.user}/`)))
    return [path];
  const from = (start: string, rest: string): string =>
    `./${posix.join(asGlob(relative(projectRoot, start)), ".", rest)}`;
  const base = folder ?? projectRoot;
  if (path.startsWith("/"))
    return [from(base, path), ...(file && !folder ? [asGlob(dirname(file)) + path] : [])];
  if (isAnchored(path)) return [...new Set([from(base, path), from(cwd, path)])];
  return [base === projectRoot ? path : from(base, `**/${path}`)];
}

/** What the rules for a tool have in brackets: `*` for one that denies every call. */
export function deniedPatterns(rules: readonly string[], tool: string): string[] {
  return rules.flatMap((rule) => {
    const { name = "", pattern = "*" } = RULE.exec(rule.toLowerCase())?.groups ?? {};
    return (name.endsWith("*") ? tool.startsWith(name.slice(0, -1)) : name === tool) ? pattern : [];
  });
}

/** Which paths the rules leave open to reading and to writing. */
export function permissionsOf(
  rules: readonly string[],
  { projectRoot: root, home, env }: Place,
  options?: { quick?: boolean },
): ReturnType<typeof pathPermissions> {
  return pathPermissions({ root, denied: () => deniedPaths(rules, root, home?.user ?? env.HOME) }, options);
}

/** The paths that rules close to reading and to writing, as absolute globs. */
export function deniedPaths(
  rules: readonly string[],
  root: string,
  home: string | undefined,
): { read: string[]; write: string[] } {
  const globsFor = (tools: string[]): string[] =>
    rules.flatMap((rule) => {
      const { name = "", pattern } = RULE.exec(rule)?.groups ?? {};
      return pattern && tools.includes(name) ? absoluteGlob(pattern.trim(), root, home) : [];
    });
  return { read: globsFor(READERS), write: globsFor(WRITERS) };
}

function absoluteGlob(path: string, root: string, home: string | undefined): string[] {
  const inHome = /^(?:~|\$HOME|\$\{HOME\})(?=\/|$)(.*)/s.exec(path)?.[1];
  if (inHome !== undefined) return home ? [posix.join(asGlob(home), inHome)] : [];
  if (/^(?:\/|[a-z]:\/)/i.test(path)) return [posix.normalize(path)];
  return [posix.join(asGlob(root), isAnchored(path) ? "" : "**", path)];
}

/** As in `.gitignore`, a name without a slash inside it counts at any depth. */
function isAnchored(path: string): boolean {
  return /\/./.test(path) || /^\.\.?\/?$/.test(path);
}

function asGlob(folder: string): string {
  return folder.replaceAll(sep, "/").replace(/[*?[\]{}\\]/g, "\\$&");
}
