import { join, relative, sep } from "node:path";
import { MetierError } from "@metier/core";
import { accessAt, type Rules } from "./access.ts";
import { credentialStores } from "./credentials.ts";
import { absolutePath, entryAt, isWithin, realPath, selfAndAncestors } from "./paths.ts";
import { AGENT_FOLDERS, type Workspace } from "./workspace.ts";

const MAX_PATH_LENGTH = 4_096;
const SKILLS = AGENT_FOLDERS.map((folder) => `${folder}/skills`);
const STATE = [".metier", ".git"];
const STEERING = ["AGENTS.md", "CLAUDE.md", "CLAUDE.local.md", ".agents", ".claude", ".mcp.json"];

/** A path that a tool may use. */
export interface AllowedPath {
  /** Absolute, as it was asked for. */
  path: string;
  real: string;
  /** The path to show in results: relative to the working folder if it is in the workspace. */
  shown: string;
}

/** Which paths the file tools may read and write. Made anew for each call. */
export class FileAccess {
  readonly root: string;
  readonly #workspace: Workspace;
  readonly #skills: Set<string>;
  readonly #rules: Rules;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.root = realPath(workspace.root);
    this.#skills = new Set(workspace.skillFolders().map(realPath));
    this.#rules = new Map([[this.root, "write"]]);
    for (const folder of this.#skills) this.#rules.set(folder, "read");
    for (const path of [...(workspace.hidden ?? []), ...credentialStores(workspace.home)])
      this.#rules.set(realPath(path), "none");
  }

  canRead(real: string): boolean {
    return (accessAt(this.#rules, real) ?? "none") !== "none";
  }

  show(path: string): string {
    const { root, cwd } = this.#workspace;
    if (isWithin(path, root)) return relative(cwd, path) || ".";
    return isWithin(path, this.root) ? relative(realPath(cwd), path) || "." : path;
  }

  /** Resolves a typed path, or throws the refusal that the model reads. */
  readable(typed: string): AllowedPath {
    if (typed.includes("\0")) throw refusal("A path cannot hold a NUL character.");
    if (typed.length > MAX_PATH_LENGTH) throw refusal(`A path cannot be over ${MAX_PATH_LENGTH} characters.`);
    const path = absolutePath(typed, this.#workspace.cwd, this.#workspace.home);
    const real = realPath(path);
    if (entryAt(real)?.isSymbolicLink()) throw refusal(`${typed} leads through too many links.`);
    const access = accessAt(this.#rules, real);
    if (access === "none") throw refusal(`${typed} is private: no tool can open it.`);
    if (access) return { path, real, shown: this.show(path) };
    const how = real === path ? "is" : "leads";
    throw refusal(`${typed} ${how} outside the workspace. Use a path in ${this.#workspace.root}.`);
  }

  /** Like `readable`, for a file to be written. */
  writable(typed: string): AllowedPath {
    const place = this.readable(typed);
    if (selfAndAncestors(place.real).some((path) => this.#skills.has(path)) || this.#isNamed(place, SKILLS))
      throw refusal(`${typed} is in a skills folder. Skills are changed with write_skill only.`);
    if (this.#isNamed(place, STATE))
      throw refusal(`${typed} is in .git or .metier, which file tools never change.`);
    return place;
  }

  /** Whether agents take instructions from this file. */
  steersAgents(place: AllowedPath): boolean {
    return this.#isNamed(place, STEERING);
  }

  // Letter case is ignored, as many file systems do. A name also counts for whatever it links to.
  #isNamed({ path, real }: AllowedPath, names: string[]): boolean {
    const { root, cwd } = this.#workspace;
    const routes = [relative(root, path), relative(this.root, real)].map((route) =>
      `/${route.replaceAll(sep, "/")}/`.toLowerCase(),
    );
    const folders = selfAndAncestors(cwd).filter((folder) => isWithin(folder, root));
    return names.some(
      (name) =>
        routes.some((route) => route.includes(`/${name.toLowerCase()}/`)) ||
        folders.some((folder) => isWithin(real, realPath(join(folder, name)))),
    );
  }
}

function refusal(message: string): MetierError {
  return new MetierError("confined", message);
}
