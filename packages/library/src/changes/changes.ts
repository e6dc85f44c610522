import type { Scope } from "@metier/skills";
import type { ChangeContext } from "./context.ts";
import type { Acceptance, HandEdit } from "./decisions.ts";
import type { Choice } from "./find.ts";
import type { LeftOutFile } from "./left-out.ts";
import type { SkillContents, SkillDiff, SkillHistory } from "./timeline.ts";
import type { ChangePlan } from "./types.ts";

/** Every version of every skill, and a person's decisions on them. A plan changes nothing until it is applied. */
export interface Changes {
  /** An id may also name a skill that was removed, or that no longer loads. */
  history(id: string, options?: Choice): Promise<SkillHistory>;
  /** By default, from the skill's baseline to the disk. With only `to`, what that version changed. */
  diff(id: string, options?: Choice & { from?: number; to?: number }): Promise<SkillDiff>;
  /** The files of a version, or by default of the disk. */
  files(id: string, options?: Choice & { version?: number }): Promise<SkillContents>;
  /** The skills that were removed and can be brought back, latest first. */
  removed(): Promise<{ id: string; path: string; scope: Scope; removedAt: string }[]>;
  /** The files that were meant as skills and do not load. Each can be read, edited or removed. */
  leftOut(): Promise<LeftOutFile[]>;
  planEdit(id: string, edit: Choice & HandEdit): Promise<ChangePlan>;
  planPromote(id: string, options?: Choice & Acceptance): Promise<ChangePlan>;
  /** By default, to the latest promoted version that differs; a skill that was only ever a trial is taken away. */
  planRevert(id: string, options?: Choice & Acceptance & { to?: number }): Promise<ChangePlan>;
  planRemove(id: string, options?: Choice & { members?: boolean }): Promise<ChangePlan>;
}

const find = () => import("./find.ts");
const timeline = () => import("./timeline.ts");
const decisions = () => import("./decisions.ts");

export function createChanges(context: ChangeContext): Changes {
  const stateOf = async (id: string, choice: Choice) => (await find()).findState(context, id, choice);
  return {
    async history(id, options = {}) {
      const state = await stateOf(id, options);
      return (await timeline()).historyOf(
        state,
        state.present ? await context.verdictOf(state.skill) : undefined,
      );
    },
    diff: async (id, options = {}) => (await timeline()).diffOf(context, await stateOf(id, options), options),
    async files(id, options = {}) {
      const state = await stateOf(id, options);
      return (await timeline()).contentsOf(context, state, options.version);
    },
    async removed() {
      const gone = await (await find()).goneSkills(context, await context.read());
      return gone
        .filter(({ head }) => head.details.removed)
        .map(({ skill: { id, path, scope }, head }) => ({ id, path, scope, removedAt: head.createdAt }));
    },
    async leftOut() {
      const files = (await import("./left-out.ts")).leftOutFiles(await context.read());
      return files.map(({ path, skill: { id, scope, path: at } }) => ({ path, id, scope, at }));
    },
    planEdit: async (id, edit) => (await decisions()).planEdit(context, await stateOf(id, edit), edit),
    planPromote: async (id, options = {}) =>
      (await decisions()).planPromote(context, await stateOf(id, options), options),
    planRevert: async (id, options = {}) =>
      (await import("./revert.ts")).planRevert(context, await stateOf(id, options), options),
    planRemove: async (id, options = {}) =>
      (await decisions()).planRemove(context, await stateOf(id, options), options),
  };
}
