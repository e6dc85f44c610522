import { resolve } from "node:path";
import type { LibraryView } from "@metier/library";
import { type Library, type NewSkill, requireSkill } from "@metier/library";
import type { VerdictMark } from "@metier/skills";
import {
  type Diagnostic,
  findSkills,
  listResources,
  readSkillFile,
  type Scope,
  type Skill,
  validateSkill,
} from "@metier/skills";

/** A skill in a list. */
export interface SkillSummary {
  id: string;
  description: string;
  path: string;
  scope: Scope;
  parent?: string;
  /** The plugin of another agent that it is read from. */
  plugin?: Skill["plugin"];
  status?: "trial";
  enabled: boolean;
  /** Whether `/<id>` loads it. */
  userInvocable: boolean;
  argumentHint?: string;
  /** Its latest verification. An edit since then makes it stale. */
  verdict?: VerdictMark;
}

/** One skill in full. */
export interface SkillDetails extends Skill, SkillSummary {
  body: string;
  resources: string[];
  members: string[];
  /** The skills of the same id that this one shadows. */
  hides: { path: string; scope: Scope }[];
  diagnostics: Diagnostic[];
}

/** The library, as it is on disk at each call. */
export interface Skills {
  /** Every skill, members too, and the diagnostics of their files. */
  list(): Promise<{ skills: SkillSummary[]; diagnostics: Diagnostic[] }>;
  show(id: string): Promise<SkillDetails>;
  /** Starts a skill from a template. It passes the gate, and never replaces one. */
  create(name: string, options?: NewSkill): Promise<{ id: string; path: string }>;
  /** Checks each skill at or below these paths strictly against the Agent Skills standard. */
  validate(paths: readonly string[]): Promise<{ path: string; valid: boolean; diagnostics: Diagnostic[] }[]>;
}

interface SkillsContext {
  readonly cwd: string;
  readonly library: Pick<Library, "read" | "create">;
  verdictsOf(skills: Skill[], view: LibraryView): Promise<Map<string, VerdictMark>>;
}

export function createSkills(context: SkillsContext): Skills {
  async function summarizer(library: LibraryView, skills: Skill[]): Promise<(skill: Skill) => SkillSummary> {
    const verdicts = await context.verdictsOf(skills, library);
    return (skill) => {
      const { id, description, path, scope, parent, plugin, userInvocable, argumentHint } = skill;
      const status = library.isTrial(skill) ? "trial" : undefined;
      const enabled = library.isEnabled(skill);
      return {
        id,
        description,
        path,
        scope,
        parent,
        status,
        enabled,
        plugin,
        userInvocable,
        argumentHint,
        verdict: verdicts.get(path),
      };
    };
  }
  return {
    async list() {
      const library = await context.library.read();
      const skills = library.registry.all();
      return {
        skills: skills.map(await summarizer(library, skills)),
        diagnostics: [...library.registry.diagnostics],
      };
    },
    async show(id) {
      const library = await context.library.read();
      const skill = requireSkill(library.registry, id);
      const members = library.registry.childrenOf(skill.id);
      const { body, diagnostics } = readSkillFile(skill.path);
      const summary = (await summarizer(library, [skill]))(skill);
      return {
        ...skill,
        ...summary,
        body,
        resources: listResources(skill, members),
        members: members.map((each) => each.id),
        hides: [...library.registry.leftOut]
          .filter(([other, { code }]) => code === "shadowed" && library.registry.get(other.id) === skill)
          .map(([{ path, scope }]) => ({ path, scope })),
        diagnostics,
      };
    },
    create: (name, options) => context.library.create(name, options),
    async validate(paths) {
      return [...new Set(paths.flatMap((path) => skillFilesAt(resolve(context.cwd, path))))].map((path) => {
        const diagnostics = validateSkill(path);
        return { path, valid: !diagnostics.some(({ severity }) => severity === "error"), diagnostics };
      });
    },
  };
}

// A file too broken to load is still checked, and so is a path that holds no skill, so that both fail.
function skillFilesAt(path: string): string[] {
  const { skills, diagnostics } = findSkills(path);
  const broken = diagnostics.filter(({ severity }) => severity === "error");
  const files = [...skills.filter(({ shape, parent }) => shape !== "card" || !parent), ...broken].map(
    (each) => each.path,
  );
  return files.length > 0 ? files : [path];
}
