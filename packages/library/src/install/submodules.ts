import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Diagnostic, isWithin } from "@metier/skills";
import { printable } from "../printable.ts";
import { withoutCredentials } from "./credentials.ts";

/** The submodules of a local clone that were never checked out. */
export function emptySubmodules(root: string): string[] {
  return [...addressesIn(root).keys()].filter((path) => {
    const folder = join(root, path);
    return (
      isWithin(folder, root) &&
      existsSync(folder) &&
      lstatSync(folder).isDirectory() &&
      readdirSync(folder).length === 0
    );
  });
}

/** Names submodules, each of which may be a skill, with the address to install it from. */
export function submoduleNotices(root: string, paths: readonly string[]): Diagnostic[] {
  const addresses = paths.length > 0 ? addressesIn(root) : undefined;
  return paths.map((path) => {
    const address = addresses?.get(path);
    const from =
      address && !address.startsWith(".") ? printable(withoutCredentials(address)) : "its own repository";
    const message = `This is a git submodule, so it was not fetched. If it holds a skill, install that from ${from}`;
    return { code: "submodule", severity: "warning", path, message };
  });
}

function addressesIn(root: string): Map<string, string | undefined> {
  const file = join(root, ".gitmodules");
  const sections =
    existsSync(file) && lstatSync(file).isFile() ? readFileSync(file, "utf8").split(/^\s*\[/m) : [];
  const setting = (section: string, key: string) =>
    new RegExp(`^[ \\t]*${key}[ \\t]*=[ \\t]*"?([^"\\r\\n]+)`, "m").exec(section)?.[1]?.trim();
  return new Map(
    sections.flatMap((section) => {
      const path = setting(section, "path");
      return path ? [[path, setting(section, "url")] as const] : [];
    }),
  );
}
