import { basename, join, relative, sep } from "node:path";
import { MetierError } from "@metier/core";
import { accessAt, type Rules } from "./access.ts";
import { credentialStores } from "./credentials.ts";
import { Denials } from "./denials.ts";
import { lookalikePath, lookalikesIn } from "./lookalikes.ts";
import { absolutePath, entryAt, isWithin, realPath, resolveLinks, selfAndAncestors } from "./paths.ts";
import { AGENT_FOLDERS, type TempFolder, type Workspace } from "./workspace.ts";

const MAX_PATH_LENGTH = 4_096;
const TMPDIR = /^\$(?:TMPDIR|\{TMPDIR\})(?=\/|$)/;
const SKILLS = AGENT_FOLDERS.map((folder) => `${folder}/skills`);
const STATE = [".metier", ".git"];
const STEERING = [
  "AGENTS.md",
  "AGENTS.override.md",
  "CLAUDE.md",
  "CLAUDE.local.md",
  ".agents",
  ".claude",
  ".mcp.json",
];
const CLAUDE_SETTINGS = [".claude/settings.json", ".claude/settings.local.json"];

/** A path that a tool may use. */
export interface AllowedPath {
  /** Absolute, as it was asked for. */
  path: string;
  real: string;
  /** The path to show in results: relative to the working folder if it is in the workspace. */
  shown: string;
  /** In the sandbox's temporary folder. */
  isTemporary?: boolean;
  /** Set if the file's name only looks like the one typed: the characters that differ. */
  lookalikes?: string;
}

/** Which paths the file tools may read and write. Made anew for each call. */
export class FileAccess {
  readonly root: string;
  readonly home: string | undefined;
  readonly #temp: TempFolder | undefined;
  readonly #denials: Denials;
  readonly #workspace: Workspace;
  readonly #skills: Set<string>;
  readonly #rules: Rules;

  constructor(workspace: Workspace, temp?: TempFolder) {
    this.home = workspace.home;
    this.#temp = temp;
    this.#denials = new Denials(workspace);
    this.#workspace = workspace;
    this.root = realPath(workspace.root);
    this.#skills = new Set(workspace.skillFolders().map(realPath));
    this.#rules = new Map([[this.root, "write"]]);
    for (const folder of this.#skills) this.#rules.set(folder, "read");
    for (const path of [...(workspace.hidden ?? []), ...credentialStores(workspace.home)])
      this.#rules.set(realPath(path), "none");
    if (temp) this.#rules.set(temp.real, "write");
  }

  /** `names` are the paths that led to the file. */
  canRead(real: string, ...names: string[]): boolean {
    return (accessAt(this.#rules, real) ?? "none") !== "none" && this.#denials.of(real, ...names) !== "none";
  }

  /** Whether a word, taken as a path, names something that exists and that a rule closes. */
  isDenied(typed: string): boolean {
    if (this.#denials.isEmpty || typed.length > MAX_PATH_LENGTH) return false;
    const path = absolutePath(typed, this.#workspace.cwd, this.home);
    return entryAt(path) !== undefined && this.#denial({ path, real: realPath(path) }) === "none";
  }

  show(path: string): string {
    const { root, cwd } = this.#workspace;
    if (this.#temp && isWithin(path, this.#temp.real))
      return join(this.#temp.seenAs, relative(this.#temp.real, path));
    if (isWithin(path, root)) return relative(cwd, path) || ".";
    return isWithin(path, this.root) ? relative(realPath(cwd), path) || "." : path;
  }

  /** Resolves a typed path, or throws the refusal that the model reads. */
  readable(typed: string): AllowedPath {
    if (typed.includes("\0")) throw refusal("A path cannot hold a NUL character.");
    if (typed.length > MAX_PATH_LENGTH) throw refusal(`A path cannot be over ${MAX_PATH_LENGTH} characters.`);
    const asked = this.#absolute(typed);
    const path = lookalikePath(asked);
    const real = realPath(path);
    if (entryAt(real)?.isSymbolicLink()) throw refusal(`${typed} leads through too many links.`);
    const access = accessAt(this.#rules, real);
    if (access === "none") throw refusal(`${typed} is private: no tool can open it.`);
    if (this.#denial({ path, real }) === "none")
      throw refusal(`${typed} is denied: a rule in approval.deny closes it to every tool.`);
    if (!access) {
      const how = real === path ? "is" : "leads";
      const temp = this.#temp ? ", or one that starts with $TMPDIR/" : "";
      throw refusal(`${typed} ${how} outside the workspace. Use a path in ${this.#workspace.root}${temp}.`);
    }
    const [name, typedName] = [basename(path).normalize(), basename(asked).normalize()];
    return {
      path,
      real,
      shown: this.show(path),
      isTemporary: this.#temp && isWithin(real, this.#temp.real),
      lookalikes: name === typedName ? undefined : lookalikesIn(name + typedName),
    };
  }

  /** Like `readable`, for a file to be written. */
  writable(typed: string): AllowedPath {
    const place = this.readable(typed);
    if (this.#denial(place)) throw refusal(`${typed} may not be changed: a rule in approval.deny says so.`);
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

  /** Whether this is one of Claude Code's settings files, whose deny rules count here too. */
  isClaudeSettings(place: AllowedPath): boolean {
    return this.#isNamed(place, CLAUDE_SETTINGS);
  }

  #denial({ path, real }: Pick<AllowedPath, "path" | "real">): string | undefined {
    return this.#denials.of(real, path, ...resolveLinks(path).links);
  }

  // On Linux a command's /tmp is not the machine's, so a path there means the sandbox's only if that has the file.
  #absolute(typed: string): string {
    const { cwd, root, home } = this.#workspace;
    const temp = this.#temp;
    if (TMPDIR.test(typed)) {
      if (temp) return join(temp.real, typed.replace(TMPDIR, ""));
      throw refusal(`$TMPDIR is open only once a command has run in the sandbox. Use a path in ${root}.`);
    }
    const path = absolutePath(typed, cwd, home);
    if (!temp || !isWithin(path, temp.seenAs) || accessAt(this.#rules, realPath(path))) return path;
    const own = lookalikePath(join(temp.real, relative(temp.seenAs, path)));
    return entryAt(own) && (path === temp.seenAs || !isWithin(root, path)) ? own : path;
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
