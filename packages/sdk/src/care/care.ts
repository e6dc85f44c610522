import type { Indexing, Scope } from "@metier/skills";
import type { SettingsScope } from "../config/store.ts";
import type { Audit } from "./audit.ts";
import type { CareContext } from "./context.ts";
import { type Checkup, type CheckupOptions, examine } from "./doctor.ts";
import { type LibraryStats, statsOf } from "./stats.ts";
import { disable, enable, type Switched } from "./switch.ts";

/** A skill that a search found. The best match scores 1. */
export interface SkillMatch {
  id: string;
  description: string;
  path: string;
  scope: Scope;
  enabled: boolean;
  score: number;
}

/** Looking after a library that is too large to know by heart. */
export interface Care {
  /** Searches every skill, members and disabled ones too. */
  search(query: string, options?: Indexing & { limit?: number }): Promise<SkillMatch[]>;
  /** Takes a skill out of `skills.disabled`, in whichever settings files name it. */
  enable(id: string): Promise<Switched>;
  /** Keeps a skill and its members from the model. By default a project's skill is disabled in the project's settings. */
  disable(id: string, options?: { scope?: SettingsScope }): Promise<Switched>;
  /** How skills have been used, and what the catalog spends on them. */
  stats(id?: string): Promise<LibraryStats>;
  /** Says why skills do not reach the model, and what else is wrong with them, each with its remedy. */
  doctor(options?: CheckupOptions): Promise<Checkup>;
  /** Puts use, problems and evidence together, with advice for each skill. It needs no model, and changes nothing. */
  audit(options?: Omit<CheckupOptions, "id">): Promise<Audit>;
}

export function createCare(context: CareContext): Care {
  return {
    async search(query, { limit = 10, ...indexing } = {}) {
      const { search, registry, isEnabled } = await context.library.read();
      const results = await search(query, limit, { among: registry.all(), ...indexing });
      return results.map(({ skill, score }) => {
        const { id, description, path, scope } = skill;
        return { id, description, path, scope, enabled: isEnabled(skill), score };
      });
    },
    enable: (id) => enable(context, id),
    disable: (id, options) => disable(context, id, options?.scope),
    stats: (id) => statsOf(context, id),
    doctor: (options) => examine(context, options),
    audit: async (options) => (await import("./audit.ts")).auditLibrary(context, options),
  };
}
