import { type Dirent, existsSync, readdirSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { isWithin } from "../paths.ts";
import type { Diagnostic, Skill, SkillRoot } from "../skill.ts";
import { CODEX_POLICY } from "./codex-policy.ts";
import { holdsEvals } from "./eval-folders.ts";
import { isLink, linksLast, targetOf } from "./links.ts";
import { isDomainIndex, isMarkdown, isMisnamed, isSkillFile } from "./names.ts";
import { problems } from "./problems.ts";
import { stampOf, unsettled } from "./stamp.ts";

const MAX_DEPTH = 10;
const MAX_FOLDERS = 200_000;
const SKIPPED = new Set([".git", "node_modules"]);

/** A Markdown file that sits where a skill would, not yet read. */
export interface Candidate {
  path: string;
  /** Where it really is, if links make that another path. */
  real?: string;
  stamp: string;
  shape: Skill["shape"];
  /** Its folder's name, or a card's file name without the extension. */
  placeName: string;
  /** The path of the nearest candidate whose folder holds this one. */
  owner?: string;
  /** Its `agents/openai.yaml`, if it has an `agents` folder. */
  policyFile?: string;
}

export interface WalkOptions {
  /** A real path that links may not leave. */
  confineTo?: string;
  /** The root is any folder, such as a repository: it may be a domain, or hold skills folders of its own. */
  anyFolder?: boolean;
}

interface Place {
  name: string;
  path: string;
  real: string;
  isFolder: boolean;
}

interface Folder {
  place: Place;
  depth: number;
  owner?: Candidate;
}

/** Finds the candidates below one root, the shallowest first and then by name, without opening a file. */
export class Walk {
  readonly candidates: Candidate[] = [];
  readonly diagnostics: Diagnostic[] = [];
  /** Each is stamped before it is looked into, so that a change during the walk shows next time. */
  readonly places: { path: string; stamp: string }[] = [];
  readonly #root: SkillRoot;
  readonly #seen = new Set<string>();
  readonly #options: WalkOptions;

  constructor(root: SkillRoot, options: WalkOptions) {
    this.#root = root;
    this.#options = options;
    const place = this.#rootPlace();
    const isCommand = root.commands && place && !place.isFolder;
    if (isCommand) this.#addCommand(place);
    const queue: Folder[] = place && !isCommand ? [{ place, depth: 0 }] : [];
    for (const [index, folder] of queue.entries()) {
      if (index === MAX_FOLDERS) {
        this.diagnostics.push(problems.tooWide(root.path, MAX_FOLDERS));
        break;
      }
      if (this.#isNew(folder.place)) this.#visit(folder, queue);
    }
  }

  #rootPlace(): Place | undefined {
    const { path, scope } = this.#root;
    if (existsSync(path) || isLink(path)) return this.#follow(basename(path), path);
    this.#stamp(path);
    if (scope === "extra") this.diagnostics.push(problems.missingFolder(path));
    return undefined;
  }

  #visit(folder: Folder, queue: Folder[]): void {
    const places = this.#list(folder);
    const files = places.filter((place) => !place.isFolder);
    const owner = this.#claim(folder, files) ?? folder.owner;
    const isSkill = owner !== folder.owner;
    if (owner && isSkill) this.#notePolicy(owner, places);
    const below = places.filter((place) => place.isFolder && !holdsEvals(place, folder.place.name, isSkill));
    if (folder.depth < MAX_DEPTH)
      for (const place of below) queue.push({ place, depth: folder.depth + 1, owner });
    else if (below.length > 0) this.diagnostics.push(problems.tooDeep(folder.place.path, MAX_DEPTH));
  }

  /** Adds the skills among a folder's files, and returns the one that owns the folder. */
  #claim({ place, depth, owner }: Folder, files: Place[]): Candidate | undefined {
    const { anyFolder } = this.#options;
    const { scope, plugin, commands } = this.#root;
    // A SKILL.md dropped straight into a standard skills folder must not adopt all its neighbours.
    const mayBeSkill = depth > 0 || scope === "extra" || plugin !== undefined;
    const [main, ...others] = mayBeSkill ? files.filter((file) => isSkillFile(file.name)) : [];
    if (main) {
      const skill = this.#add(main, "folder", place.name, owner);
      for (const other of others)
        if (this.#isNew(other)) this.diagnostics.push(problems.secondSkillFile(other.path, main.name));
      return skill;
    }
    if (owner?.shape === "folder") return undefined;
    if (commands) {
      for (const file of files) this.#addCommand(file);
      return undefined;
    }
    const index = depth > 0 || anyFolder ? files.find((file) => isDomainIndex(file.name)) : undefined;
    const domain = index && this.#add(index, "domain", place.name, owner);
    if (domain || depth === 0 || (anyFolder && place.name === "skills"))
      for (const file of files) this.#add(file, "card", file.name.slice(0, -".md".length), domain);
    return domain;
  }

  /** `git/commit.md` goes by `git-commit`, which `/git:commit` finds too. */
  #addCommand(file: Place): void {
    const name = relative(this.#root.path, file.path) || file.name;
    this.#add(file, "card", name.slice(0, -".md".length).replaceAll(sep, "-"));
  }

  #notePolicy(skill: Candidate, places: readonly Place[]): void {
    const folder = places.find(({ name }) => name === CODEX_POLICY.folder);
    if (!folder) return;
    skill.policyFile = join(folder.path, CODEX_POLICY.file);
    this.#stamp(skill.policyFile);
  }

  #add(file: Place, shape: Skill["shape"], placeName: string, owner?: Candidate): Candidate | undefined {
    if (!this.#isNew(file)) return undefined;
    const { path } = file;
    const real = file.real === path ? undefined : file.real;
    const candidate = { path, real, stamp: stampOf(path), shape, placeName, owner: owner?.path };
    this.candidates.push(candidate);
    return candidate;
  }

  /** The folders and Markdown files in a folder. */
  #list({ place, depth, owner }: Folder): Place[] {
    const places: Place[] = [];
    const entries = this.#entriesOf(place.path);
    const inSkill = owner?.shape === "folder" || entries.some((entry) => isSkillFile(entry.name));
    const mayHoldCards =
      depth === 0 || this.#root.commands || entries.some((entry) => isDomainIndex(entry.name));
    for (const entry of entries.sort(linksLast)) {
      const { name } = entry;
      if (SKIPPED.has(name) || (depth === 0 && name === this.#root.except)) continue;
      const path = place.path + sep + name;
      if (!inSkill && isMisnamed(name) && !(mayHoldCards && isMarkdown(name)))
        this.diagnostics.push(problems.misnamed(path));
      const found = entry.isSymbolicLink()
        ? this.#follow(name, path, { from: place.real, isResource: inSkill && !isSkillFile(name) })
        : { name, path, real: place.real + sep + name, isFolder: entry.isDirectory() };
      if (found && (found.isFolder || isMarkdown(name))) places.push(found);
    }
    return places;
  }

  #entriesOf(path: string): Dirent[] {
    this.#stamp(path);
    try {
      return readdirSync(path, { withFileTypes: true });
    } catch (error) {
      const reason = error instanceof Error && "code" in error ? error.code : error;
      this.diagnostics.push(problems.unreadableFolder(path, String(reason)));
      if (reason !== "EACCES" && reason !== "ENOTDIR") this.places.push({ path, stamp: unsettled() });
      return [];
    }
  }

  /** Where a link leads, unless it must not be followed. A skill's resources are the gate's to judge. */
  #follow(name: string, path: string, link?: { from: string; isResource: boolean }): Place | undefined {
    const { confineTo } = this.#options;
    this.#stamp(path);
    const target = targetOf(path);
    const mainFile = join(path, "SKILL.md");
    let problem: Diagnostic;
    if (!target) problem = problems.danglingLink(path);
    else if (confineTo && !isWithin(target.real, confineTo))
      problem = problems.linksOut(existsSync(mainFile) ? mainFile : path, target.real);
    // A repository that is itself a skill may well link to its own root.
    else if (link && isWithin(link.from, target.real) && !existsSync(mainFile))
      problem = problems.linkLoop(path);
    else return { name, path, ...target };
    if (!link?.isResource || problem.path === mainFile) this.diagnostics.push(problem);
    return undefined;
  }

  #isNew({ real }: Place): boolean {
    return this.#seen.size < this.#seen.add(real).size;
  }

  #stamp(path: string): void {
    this.places.push({ path, stamp: stampOf(path) });
  }
}
