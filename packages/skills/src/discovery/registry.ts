import { dirname } from "node:path";
import { slugOf } from "../format/slug.ts";
import { isWithin } from "../paths.ts";
import type { Diagnostic, Skill } from "../skill.ts";
import type { Discovery } from "./identify.ts";
import { problems } from "./problems.ts";
import { SCOPES } from "./roots.ts";

/** The skills that won their ids, as they were at one moment. It never changes. */
export class SkillRegistry {
  /** Everything to know of the files read, and of the skills left out. */
  readonly diagnostics: readonly Diagnostic[];
  /** The skills that were read and then shadowed or held back, each with its reason. */
  readonly leftOut: ReadonlyMap<Skill, Diagnostic>;
  readonly #byId = new Map<string, Skill>();
  readonly #children = new Map<Skill, Skill[]>();
  #sorted: Skill[] | undefined;

  /**
   * The first skill to claim an id wins it, and a plugin's skill that comes later goes by `plugin:id`.
   * One whose path is in `heldBack` claims nothing.
   */
  constructor(discovery: Discovery, heldBack: ReadonlyMap<string, Diagnostic> = new Map()) {
    const leftOut = new Map<Skill, Diagnostic>();
    const absentFolders = new Map<string, Diagnostic>();
    const renamings: Diagnostic[] = [];
    for (const found of discovery.skills) {
      const skill = this.#withFreeId(found);
      const reason = heldBack.get(skill.path) ?? this.#claim(skill, absentFolders);
      const winner = skill !== found && !reason && !skill.parent && this.get(found.id);
      if (winner) renamings.push(problems.renamed(skill, winner));
      if (!reason) continue;
      leftOut.set(skill, reason);
      if (skill.shape !== "card") absentFolders.set(dirname(skill.path), reason);
    }
    this.leftOut = leftOut;
    this.diagnostics = [...discovery.diagnostics, ...leftOut.values(), ...renamings];
  }

  /** The skill with this id, in any letter case, or with this name as its author wrote it. */
  get(id: string): Skill | undefined {
    return this.#byId.get(keyOf(id)) ?? this.#byId.get(keyOf(id.split("/").map(slugOf).join("/")));
  }

  /** As `get`, and also as plugins write a name: `kit:plan` is `plan`, unless that is another plugin's. */
  resolve(name: string): Skill | undefined {
    const [, prefix = "", rest] = /^([^\s:/]+):(\S+)$/.exec(name) ?? [];
    if (!rest) return this.get(name);
    const plain = this.get(rest) ?? this.get(rest.slice(rest.lastIndexOf(":") + 1));
    if (plain?.plugin && slugOf(plain.plugin.name) === slugOf(prefix)) return plain;
    return this.get(name) ?? this.get(`${prefix}/${rest}`) ?? (plain?.plugin ? undefined : plain);
  }

  /** Every skill, by scope and then by id, each followed by its members. */
  all(): Skill[] {
    this.#sorted ??= [...this.#byId.values()]
      .map((skill) => ({ skill, key: SCOPES.indexOf(skill.scope) + skill.id.replaceAll("/", " ") }))
      .sort((a, b) => (a.key < b.key ? -1 : 1))
      .map(({ skill }) => skill);
    return [...this.#sorted];
  }

  /** Every skill that was read: `all`, then those left out. */
  onDisk(): Skill[] {
    return [...this.all(), ...this.leftOut.keys()];
  }

  /** A skill's direct members. */
  childrenOf(id: string): Skill[] {
    const parent = this.get(id);
    return [...((parent && this.#children.get(parent)) ?? [])];
  }

  /** A member follows its top-level skill, which has claimed its id by now. */
  #withFreeId(skill: Skill): Skill {
    if (!skill.plugin) return skill;
    const holder = this.#byId.get(keyOf(skill.id.replace(/\/.*/, "")));
    if (!holder || holder.plugin?.name === skill.plugin.name) return skill;
    const prefix = `${slugOf(skill.plugin.name)}:`;
    return { ...skill, id: prefix + skill.id, ...(skill.parent && { parent: prefix + skill.parent }) };
  }

  #claim(skill: Skill, absentFolders: ReadonlyMap<string, Diagnostic>): Diagnostic | undefined {
    const winner = this.#byId.get(keyOf(skill.id));
    if (winner) return problems.shadowed(skill, winner);
    const parent = skill.parent === undefined ? undefined : this.#byId.get(keyOf(skill.parent));
    if (parent && parent.shape !== "card" && isWithin(skill.path, dirname(parent.path))) {
      const siblings = this.#children.get(parent) ?? [];
      this.#children.set(parent, siblings);
      siblings.push(skill);
    } else if (skill.parent !== undefined) {
      const cause = nearestAbove(skill.path, absentFolders);
      if (cause) return problems.withParent(skill, cause);
    }
    this.#byId.set(keyOf(skill.id), skill);
    return undefined;
  }
}

function keyOf(id: string): string {
  return id.normalize().toLowerCase();
}

function nearestAbove<Value>(path: string, byFolder: ReadonlyMap<string, Value>): Value | undefined {
  const folder = dirname(path);
  return folder === path ? undefined : (byFolder.get(folder) ?? nearestAbove(folder, byFolder));
}
