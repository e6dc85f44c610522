import { existsSync } from "node:fs";
import { join, posix, relative, resolve } from "node:path";
import { MetierError } from "@metier/core";
import { isWithin, slugOf } from "@metier/skills";
import { type Folders, withHome } from "../folders/folders.ts";
import type { OwnScope } from "../folders/places.ts";
import { requireClearPassword, withoutCredentials } from "./credentials.ts";

/** Where to get skills. */
export interface Source {
  kind: "git" | "local" | "site";
  /** A URL without credentials, or an absolute path: fit to show and to store. */
  location: string;
  /** What git is given. It may hold credentials. */
  address: string;
  ref?: string;
  subpath: string;
  /** A web page's address does not say where the ref ends and the subpath begins. */
  refMayGoOn?: boolean;
  /** The skill or plugin that was named after `@`. */
  pick?: string;
  /** The only folders that are wanted, which spares fetching the rest of a site. */
  only?: readonly string[];
}

/** An address in a site's `.well-known` folder of skills: the site, the folder's name, and any skill's. */
export const WELL_KNOWN =
  /^(https?:\/\/.+?)\/\.well-known\/((?:agent-)?skills)(?:\/index\.json|\/([^/?#.]+)(?:[/.][^?#]*)?|\/)?(?:\?.*)?$/i;

const URL_START = /^(?:https?|ssh|git|file):\/\//i;
const SCP_STYLE = /^(?:\w[\w.-]*@)?\w[\w.-]*:(?!:|\/\/)/;
const SHORTHAND = /^(?:(?:www\.)?github\.com\/)?([a-z\d][\w-]*\/[\w.-]+(?:\/.*)?)$/i;
const PREFIXED = /^(github|gitlab):(?:\/\/)?(?=[\w.-]+\/[\w.-])/i;
const NAME_AFTER = /^(.+)@([\p{L}\p{N}][\p{L}\p{N} ._-]*(?::[\p{L}\p{N}*._-]+)?)$/u;
const SSH_HOST = /^[\w.-]+@[\w.-]+:[^@]*$/;
// Anywhere else, an @ is part of the address.
const BEFORE_NAME =
  /^(?:(?:https:\/\/)?(?:www\.)?github\.com\/)?[\w-]+\/[\w.-]+$|[^/]\/[^/]*\.git$|:[\w.-]+\.git$|^https?:\/\/[^/]+\/$/i;
/** `https://example.com@pdf`, which as a URL would sign in to a host called `pdf`. */
const SITE_AND_NAME = /^https?:\/\/[\w-]+(?:\.[\w-]+)+(?::\d+)?@(?!localhost$)[^.:/]+$/i;
const GITHUB = /^(https?:\/\/(?:[^/]*@)?)(?:www\.)?github\.com\/([^/]+\/[^/]+?)(?:\.git)?(?:\/(.*))?$/i;
const GITHUB_RAW = /^https:\/\/raw\.githubusercontent\.com\/([^/]+\/[^/]+)\/(?:refs\/(?:heads|tags)\/)?/i;
const FORMS =
  "Give a folder, a Markdown file, owner/repo, owner/repo@skill, a git URL (with #ref or #ref:subpath if need be) or a site's URL.";

/** Reads a source as a person types or pastes it. What is on disk wins over `owner/repo`. */
export function parseSource(typed: string, folders: Folders): Source {
  const text = typed.trim().replace(/^git\+(?=\w+:)/, "");
  requireClearPassword(text);
  if (text === "" || text.startsWith("-") || /\p{Cc}/u.test(text)) throw badSource(text);
  const whole = localPath(text, folders);
  if (existsSync(whole)) return isBare(whole) ? gitAt(whole) : folderAt(whole);

  const [, base = "", ref, subpath = ""] = /^([^#]*)(?:#([^:]*)(?::(.*))?)?$/s.exec(text) ?? [];
  const [, before = "", name] = NAME_AFTER.exec(base) ?? [];
  const pick =
    name &&
    !SSH_HOST.test(base) &&
    !existsSync(localPath(base, folders)) &&
    (SITE_AND_NAME.test(base) || mayHaveName(before, folders))
      ? name
      : undefined;
  if (pick) return { ...parseSource(before + text.slice(base.length), folders), pick, only: [slugOf(pick)] };
  if (WELL_KNOWN.test(base)) return siteAt(base);
  const source = repositoryOf(base, folders);
  // On a web page's address, what follows # is a line or a heading.
  if (source.refMayGoOn || base.includes("?tab=") || ref === "readme") return checked(source);
  return checked({ ...source, ref: ref || undefined, subpath: posix.join(source.subpath, subpath) });
}

/** The source that a lock entry names. The entry may be a stranger's, so it is held to the same rules. */
export function pinnedSource(
  { source, ref, commit }: { source: string; ref?: string; commit?: string },
  folders: Folders,
): Source {
  requireClearPassword(source);
  if (WELL_KNOWN.test(source)) return siteAt(source);
  const isRemote = URL_START.test(source) || SCP_STYLE.test(source);
  if (!isRemote && !/^[./~]/.test(source)) throw badSource(source);
  if (commit !== undefined && !/^[\da-f]{40,64}$/i.test(commit))
    throw new MetierError("bad-source", "Its commit in the lock file is not a whole commit id. Mend it.");
  const address = isRemote ? source : localPath(source, { ...folders, cwd: folders.projectRoot });
  return isRemote || ref || isBare(address) ? checked({ ...gitAt(address), ref }) : folderAt(address);
}

/** The repository that a marketplace names for a plugin. It is a stranger's word, so it is never a path on this machine. */
export function listedSource(address: string, ref: string | undefined): Source {
  const shorthand = SHORTHAND.exec(address)?.[1];
  const url = shorthand ? `https://github.com/${shorthand}` : withHost(address);
  requireClearPassword(url);
  if (/\p{Cc}/u.test(url) || !(URL_START.test(url) || SCP_STYLE.test(url))) throw badSource(address);
  return withRef(remoteAt(url), ref);
}

export function withRef(source: Source, ref: string | undefined): Source {
  return checked(ref && source.kind === "git" ? { ...source, ref, refMayGoOn: false } : source);
}

/** A source as the lock file has it. A folder in the project is named from the project's root, so that it travels. */
export function portable({ projectRoot }: Folders, scope: OwnScope, source: string): string {
  const isInProject = scope === "project" && source.startsWith("/") && isWithin(source, projectRoot);
  return isInProject ? `./${relative(projectRoot, source)}` : source;
}

function mayHaveName(source: string, folders: Folders): boolean {
  return BEFORE_NAME.test(source.replace(PREFIXED, "")) || existsSync(localPath(source, folders));
}

/** `github:owner/repo` in full. */
function withHost(text: string): string {
  const host = PREFIXED.exec(text)?.[1]?.toLowerCase();
  // With .git at its end, it is how SSH names a host that the user calls "github".
  return host && !text.endsWith(".git") ? text.replace(PREFIXED, `https://${host}.com/`) : text;
}

function siteAt(address: string): Source {
  const pick = WELL_KNOWN.exec(address)?.[3];
  return { ...gitAt(address), kind: "site", pick, only: pick ? [slugOf(pick)] : undefined };
}

function repositoryOf(base: string, folders: Folders): Source {
  if (URL_START.test(base) || SCP_STYLE.test(base)) return remoteAt(withHost(base));
  const path = localPath(base, folders);
  if (base && existsSync(path)) return gitAt(path);
  const shorthand = SHORTHAND.exec(base)?.[1];
  if (shorthand) return remoteAt(`https://github.com/${shorthand}`);
  if (!/^[./~]/.test(base)) throw badSource(base);
  throw new MetierError("bad-source", `There is nothing at ${path}. ${FORMS}`);
}

function remoteAt(url: string): Source {
  const page = url.replace(GITHUB_RAW, "https://github.com/$1/blob/").replace(/\?.*/, "");
  const [, start, repository, rest = ""] = GITHUB.exec(page) ?? [];
  if (repository) {
    const source = gitAt(`${start}github.com/${repository}.git`);
    const way = /^(?:tree|blob|raw)\/(.+)/.exec(rest)?.[1];
    return way ? pageOf(source, way) : { ...source, subpath: decoded(rest) };
  }
  const [, project, way] = /^(https?:.+?)\/-\/(?:tree|blob)\/(.+)/i.exec(page) ?? [];
  if (way) return pageOf(gitAt(`${project}.git`), way);
  const [, address = url, subpath = ""] =
    /^((?:\w+:\/\/[^/]*\/|[^/]*:(?!\/\/)).*?\.git)\/(.*)/.exec(url) ?? [];
  return { ...gitAt(address.replace(/\/+$/, "")), subpath };
}

function pageOf(source: Source, way: string): Source {
  const [ref, ...subpath] = decoded(way).split("/");
  return { ...source, ref, subpath: subpath.join("/"), refMayGoOn: true };
}

function checked(source: Source): Source {
  if (source.ref !== undefined && !/^(?![-+])[^\s\p{Cc}:~^?*[\\]+$/u.test(source.ref))
    throw new MetierError("bad-source", `${JSON.stringify(source.ref)} is not a branch, a tag or a commit.`);
  return { ...source, subpath: posix.normalize(`./${source.subpath}`).replace(/^\.\/?$|\/$/, "") };
}

function gitAt(address: string): Source {
  return { kind: "git", location: withoutCredentials(address), address, subpath: "" };
}

function folderAt(path: string): Source {
  return { kind: "local", location: path, address: path, subpath: "" };
}

function isBare(folder: string): boolean {
  return ["HEAD", "objects", "refs"].every((name) => existsSync(join(folder, name)));
}

function localPath(text: string, { cwd, home }: Folders): string {
  return resolve(cwd, home ? withHome(text, home.user) : text);
}

function decoded(path: string): string {
  return path.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}

function badSource(text: string): MetierError {
  const shown = withoutCredentials(text).replace(/^[^\s/]*@/, "");
  return new MetierError("bad-source", `${JSON.stringify(shown)} is not a source of skills. ${FORMS}`);
}
