import type { VerdictMark } from "@metier/skills";
import type { LibraryView } from "../discovery/view.ts";
import type { RecordedVerdict } from "../evidence/format.ts";
import type { OwnScope, SkillPlace } from "../folders/places.ts";
import type { StorageContext } from "../storage/storage.ts";

/** The dependencies of planning a change, given the skills' paths. */
export interface PlanContext extends StorageContext {
  /** Whether the user trusts the project, so that its lock file and its links count. */
  readonly trusted: boolean;
}

/** The dependencies of planning a change, given a skill's id. */
export interface ChangeContext extends PlanContext {
  read(): Promise<LibraryView>;
  /** Where a new skill of this id would be written. */
  writtenPlace(id: string, scope: OwnScope): SkillPlace;
  verdictOf(skill: SkillPlace): Promise<VerdictMark | undefined>;
  recordOf(skill: SkillPlace): Promise<RecordedVerdict | undefined>;
}
