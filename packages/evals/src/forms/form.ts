import type { Location } from "../cases/document.ts";

/** What a criterion asks. A model grades an `assertion`; the others are exact checks. */
export type CriterionKind = "assertion" | "contains" | "notContains" | "matches" | "notMatches" | "command";

/** One check or assertion, as a person edits it. */
export interface CriterionForm {
  /** Where it is in its case. A new one has none. */
  at?: Location;
  kind: CriterionKind;
  text: string;
  /** What a text check reads instead of the answer. */
  file?: string;
  flags?: string;
  required?: boolean;
  /** Set where it is in another tool's form, which is kept: only its text can change, or nothing of it. */
  editable?: "text" | "nothing";
}

/** An input: a path in the skill or, with `content`, a file given in full. */
export interface InputForm {
  /** Where it is in its case. A new one has none. */
  at?: Location;
  path: string;
  content?: string;
}

/** One case, as a person edits it. Plain JSON. */
export interface CaseForm {
  /** Where it is in its file. A new one has none, and gets its id when it is saved. */
  at?: Location;
  id?: string;
  prompt: string;
  /** Background for the grader. Absent where the case has it in a form that is not text. */
  expected?: string;
  criteria: CriterionForm[];
  files: InputForm[];
  /** Whether a run must load the skill. Absent where the case says so in another way. */
  load?: "either" | "must" | "must-not";
  inRepository: boolean;
  modelWritten: boolean;
  /** Its other fields, which saving leaves as they are. */
  kept?: { name: string; value: string }[];
}
