import { fullDescription } from "../format/when-to-use.ts";
import type { Skill } from "../skill.ts";

/** The Agent Skills standard's limit on a description. */
export const LONGEST_DESCRIPTION = 1_024;
const LONGEST_WORD = 10;

/** How a skill's line is written. */
export interface LineOptions {
  /** Adds each skill's file, for a host whose model has only a tool that reads files. */
  locations?: boolean;
  isTrial?(skill: Skill): boolean;
}

/** One skill as a model sees it in a catalog or among search results, its description clipped to `length`. */
export function catalogLine(skill: Skill, options: LineOptions = {}, length = LONGEST_DESCRIPTION): string {
  const mark = options.isTrial?.(skill) ? " (trial)" : "";
  const location = options.locations ? ` (file: ${skill.path.replace(/\p{Cc}/gu, "?")})` : "";
  const line = `- ${skill.id}${mark}: ${clip(oneLine(fullDescription(skill)), length)}${location}`;
  // Whatever tag a host wraps the catalog in, a description cannot close it.
  return line.replace(/<(?=\s*\/)/g, "&lt;");
}

function oneLine(text: string): string {
  // Leaving lone spaces unmatched makes this several times faster.
  return text.replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, " ").trim();
}

function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const space = text.lastIndexOf(" ", length);
  const end = length - space <= LONGEST_WORD ? space : length;
  return `${text.slice(0, end).replace(/[\ud800-\udbff]$/, "")}…`;
}
