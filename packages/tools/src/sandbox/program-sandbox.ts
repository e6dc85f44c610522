import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Environment } from "../shell-types.ts";
import { type Access, accessAt, type Rules } from "../workspace/access.ts";
import { credentialStores } from "../workspace/credentials.ts";
import { entryAt, realPath, resolveLinks } from "../workspace/paths.ts";
import type { Backend } from "./backend.ts";
import { cacheVariables } from "./caches.ts";

/** What a sandboxed program may touch. The rest of the disk is read-only, and the network is open. */
export interface ProgramAccess {
  /** An empty folder, which takes the program's temporary files and caches. */
  scratch: string;
  /** The user's home folder. The keys in it are hidden unless they are listed here. */
  home: string;
  writable: string[];
  /** Stays readable, even inside a hidden folder. */
  readable: string[];
  hidden: string[];
}

/** The start of a command line that runs a program in the sandbox, and the variables that go with it. */
export function sandboxProgram(
  backend: Backend,
  { scratch, home, writable, readable, hidden }: ProgramAccess,
  { cwd, env }: { cwd: string; env: Environment },
): { prefix: string[]; variables: Environment } {
  const [temp, cache] = [join(scratch, "tmp"), join(scratch, "cache")];
  for (const folder of [temp, cache]) mkdirSync(folder);
  writeFileSync(join(scratch, "empty"), "");

  const rules: Rules = new Map(backend.replaced.map((path) => [path, "none"]));
  const set = (paths: string[], access: Access): void => {
    for (const path of paths.map(realPath).filter(entryAt).sort())
      if (accessAt(rules, path) !== access && (access !== "read" || accessAt(rules, path) === "none"))
        rules.set(path, access);
  };
  const needed = [home, "/etc/resolv.conf", ...(env.PATH ?? "").split(delimiter).filter(isAbsolute)];
  set(needed, "read");
  set(credentialStores(home), "none");
  for (const path of hidden.map(realPath).filter(entryAt)) rules.set(path, "none");
  const secret = new Set(hidden.map(realPath));
  set(
    readable.filter((path) => !secret.has(realPath(path))),
    "read",
  );
  set([...writable, temp, cache], "write");

  const links = [...new Set([...needed, ...readable].flatMap((path) => resolveLinks(path).links))];
  const layout = { rules, links, pinned: [], guards: [], denied: [] };
  const { prefix } = backend.confine({
    layout,
    cwd: realPath(cwd),
    network: true,
    scratch,
    env,
    isAgent: true,
  });
  return { prefix, variables: cacheVariables(cache, { ...env, HOME: home }) };
}
