import { existsSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { MetierError } from "@metier/core";
import type { LibraryView } from "@metier/library";
import { unknownSkill } from "@metier/library";
import { type Skill, slugOf } from "@metier/skills";
import { readInstructions } from "../session/instructions.ts";
import { checkSettings, type Problem, problemWith, textChecker } from "./checks.ts";
import type { CareContext } from "./context.ts";
import { notTaken } from "./not-taken.ts";
import { type CatalogSummary, catalogStatus, isReachable, type Reach } from "./reach.ts";
import { type LibraryUse, readUse, type UsageSource } from "./usage.ts";

const SKILLS_PER_TURN = 100;
const SEVERITIES = ["error", "warning", "info"];

/** What to examine. */
export interface CheckupOptions {
  /** One skill, by its id or, if it cannot be read, by the name of its folder or file. */
  id?: string;
  onProgress?(progress: { done: number; total: number }): void;
  signal?: AbortSignal;
}

/** The state of a library, or of one skill. */
export interface Checkup {
  /** How many skills the library has. */
  total: number;
  catalog: CatalogSummary;
  /** The skill asked about, if it is in the library. */
  skill?: { id: string; path: string; reach: Reach; explanation: string };
  /** The worst first. Each message ends with its remedy. */
  diagnostics: Problem[];
  /** The agents whose sessions say what is never used. */
  sources?: UsageSource[];
}

export async function examine(context: CareContext, options: CheckupOptions = {}): Promise<Checkup> {
  const library = await context.library.read();
  return checkLibrary(
    context,
    library,
    await readUse(context, library.registry.all(), options.signal),
    options,
  );
}

/** The checkup of a library whose use has been read. */
export async function checkLibrary(
  context: CareContext,
  library: LibraryView,
  use: LibraryUse,
  { id, onProgress, signal }: CheckupOptions,
): Promise<Checkup> {
  const { catalog, reachOf } = catalogStatus(context, library);
  const skills = library.registry.all();
  const checkText = textChecker(context.settings.skills.pageSize, Object.keys(context.settings.mcpServers));
  const instructions = readInstructions(context);
  const found: Problem[] = [
    ...instructions.diagnostics,
    ...(id === undefined ? notTaken(context, instructions) : []),
    ...(await context.library.records.check()),
    ...fromDiscovery(library),
    ...checkSettings(context.config, library),
  ];
  const subject = id === undefined ? undefined : library.registry.get(id);
  const concerns = (each: Problem): boolean => id === undefined || isAbout(each, subject, id);
  const isAbsent = id !== undefined && !subject && !found.some(concerns);
  if (isAbsent) return { total: skills.length, catalog, diagnostics: [explainAbsence(library, id)] };

  for (const [done, skill] of skills.entries()) {
    if (done % SKILLS_PER_TURN === 0) {
      onProgress?.({ done, total: skills.length });
      await nextTurn(undefined, { signal });
    }
    const { reach, explanation } = reachOf(skill);
    const isAsMeant = reach === "listed" || reach === "member" || (reach === "user-only" && skill.command);
    if (!isAsMeant) found.push(problemWith(skill, "info", reach, explanation));
    if (reach === "disabled" || skill.scope === "bundled") continue;
    found.push(...checkText(skill));
    if (isReachable(reach) && use.isUnused(skill)) found.push(neverUsed(skill, use.of(skill).sessions));
  }
  return {
    total: skills.length,
    catalog,
    sources: use.sources,
    skill: subject && { id: subject.id, path: subject.path, ...reachOf(subject) },
    diagnostics: found
      .filter(concerns)
      .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)),
  };
}

function fromDiscovery({ registry }: LibraryView): Problem[] {
  const ids = new Map(registry.onDisk().map(({ path, id }) => [path, id]));
  return registry.diagnostics.map((diagnostic) => ({ ...diagnostic, id: ids.get(diagnostic.path) }));
}

/** Throws, with the nearest names, unless a folder of that name is there. */
function explainAbsence({ registry, roots }: LibraryView, name: string): Problem {
  const path = slugOf(name) && roots.map((root) => join(root.path, name)).find(existsSync);
  if (!path) throw new MetierError("unknown-skill", unknownSkill(name, registry.all()));
  const inside = registry.all().find((skill) => dirname(skill.path) === path);
  const message = inside
    ? `This folder's skill goes by its name, ${inside.id}. Run: metier skill doctor ${inside.id}`
    : "This is not a skill's folder. Give it a SKILL.md.";
  return { code: "not-a-skill", severity: "warning", path, message };
}

function isAbout({ id, resembles, path }: Problem, subject: Skill | undefined, name: string): boolean {
  if (subject && (id === subject.id || resembles === subject.id)) return true;
  if (subject && id !== undefined) return false;
  const place = path
    .replace(/(?:[/\\](?:skill|_index))?\.md$/i, "")
    .split(sep)
    .slice(-name.split("/").length)
    .join("/");
  return [id, place].some((each) => each && slugOf(each) === slugOf(name));
}

function neverUsed(skill: Skill, sessions: number): Problem {
  const message = `${skill.id} has never been loaded, in ${sessions} session${sessions === 1 ? "" : "s"}. Say in its description when to use it, or run: metier skill disable ${skill.id}`;
  return problemWith(skill, "info", "never-used", message);
}
