import { type Dirent, lstatSync, readdirSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";

const MAX_LINKS = 40;

/** Where a path leads, whether or not anything is there yet, and the links that it passes on the way. */
export function resolveLinks(path: string): { real: string; links: string[] } {
  const links: string[] = [];
  let real = parse(path).root;
  const rest = path.slice(real.length).split(sep);
  for (let name = rest.shift(); name !== undefined; name = rest.shift()) {
    const next = join(real, name);
    // Only in a loop, or a chain too long for the system, is the result itself a link.
    if (links.length === MAX_LINKS) return { real: links.at(-1) ?? next, links };
    if (!entryAt(next)?.isSymbolicLink()) {
      real = next;
      continue;
    }
    links.push(next);
    const target = readlinkSync(next);
    const { root } = parse(target);
    real = root || real;
    rest.unshift(...target.slice(root.length).split(sep));
  }
  return { real, links };
}

/** A path with every link resolved, dangling ones too, and spelt as on the disk. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const { real } = resolveLinks(path);
    const parent = dirname(real);
    return parent === real ? real : join(realPath(parent), relative(parent, real));
  }
}

/** What is at a path, without following a last link; nothing if it is missing or out of reach. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A folder's entries; none if it cannot be listed. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** A path and each folder above it, nearest first. */
export function selfAndAncestors(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [path] : [path, ...selfAndAncestors(parent)];
}

/** A typed path made absolute, with `~` as the home folder. */
export function absolutePath(typed: string, cwd: string, home: string | undefined): string {
  return home && /^~(?:[\\/]|$)/.test(typed) ? join(home, typed.slice(1)) : resolve(cwd, typed);
}
