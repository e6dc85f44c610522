import { readSkillFile } from "../format/skill-file.ts";
import type { Diagnostic, SkillMetadata } from "../skill.ts";
import { forbidsImplicitUse } from "./codex-policy.ts";
import { stampOf } from "./stamp.ts";
import type { Candidate, Walk } from "./walk.ts";

/** What reading a file gave, without its body. */
interface Reading {
  metadata?: SkillMetadata;
  declared: boolean;
  diagnostics: Diagnostic[];
}

export type SurveyedFile = Candidate & Reading & { userOnly?: true };

/** All that was found below one root, with the stamps that tell whether it still holds. Plain JSON. */
export interface Survey {
  files: SurveyedFile[];
  /** The folders that were listed and the links that were met. */
  places: { path: string; stamp: string }[];
  diagnostics: Diagnostic[];
}

/** Keeps each root's survey between processes. It may forget anything, and must never throw. */
export interface MetadataCache {
  read(key: string): Survey | undefined;
  write(key: string, survey: Survey): void;
}

/** Reads the files that a walk found, but for those that an earlier survey has unchanged. */
export function surveyOf(
  { candidates, places, diagnostics }: Pick<Walk, keyof Walk>,
  earlier?: Survey,
): Survey {
  const known = new Map(earlier?.files.map((file) => [file.path, file]));
  const files = candidates.map((candidate) => {
    const file = known.get(candidate.path);
    const reading = file?.metadata && file.stamp === candidate.stamp ? file : read(candidate.path);
    const { metadata, declared, diagnostics } = reading;
    const surveyed: SurveyedFile = Object.assign(candidate, { metadata, declared, diagnostics });
    if (candidate.policyFile && forbidsImplicitUse(candidate.policyFile)) surveyed.userOnly = true;
    return surveyed;
  });
  return { files, places, diagnostics };
}

/** Whether a new survey would find the same. For a sound library it costs one `stat` a file or folder. */
export function isCurrent({ files, places }: Survey): boolean {
  const isUnchanged = ({ path, stamp }: { path: string; stamp: string }): boolean => stampOf(path) === stamp;
  // A failure is tried again: its cause, such as too many open files, may lie outside the file.
  const nowLoads = ({ path, metadata }: SurveyedFile): boolean => !metadata && !!readSkillFile(path).metadata;
  return places.every(isUnchanged) && files.every(isUnchanged) && !files.some(nowLoads);
}

function read(path: string): Reading {
  const { metadata, declared, diagnostics } = readSkillFile(path);
  // A string cut from the file's text would keep all of that text in memory; a copy does not.
  return JSON.parse(JSON.stringify({ metadata, declared, diagnostics }));
}
