import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { describeError } from "@metier/core";
import { type Library, realPath, type SkillState } from "@metier/library";
import {
  contentDigest,
  type Diagnostic,
  type Fact,
  isWithin,
  LEARNED_PREFIX,
  learnedSkillId,
  type ProjectionPorts,
  type ProjectionStep,
  planProjection,
  rejectedContent,
  type SkillRegistry,
} from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import type { MemoryContext } from "./context.ts";
import { ledgerOf, readWholeLedger, withProjectLock } from "./ledger.ts";
import { gateRefusal } from "./refusal.ts";

const MAIN_FILE = "SKILL.md";
const FORCE = "metier memory rebuild --force";
const LINKS_OUT = "This links out of the project, so nothing was written. To allow it: metier trust";
const THRESHOLD_IGNORED =
  "Its facts depend on the project's memory.threshold, so it is left as it is until you run: metier trust";
const CONFLICT_MENDED =
  "It held a merge conflict, and now follows the ledger again. History keeps what it held.";
const WHY_LEFT: Partial<Record<ProjectionStep["action"], string>> = {
  edited: `It was edited, so it no longer follows the ledger. To replace it, keeping the edit in history: ${FORCE}`,
  foreign:
    "The ledger did not write this skill, so its topic's facts have none. Rename this one to make room.",
  reverted: `It was reverted, and stays so until its facts change. To override that: ${FORCE}`,
};

/** What became of each learned skill. `diagnostics` has skipped rows, blocked facts, and why a skill was left alone. */
export interface Projection {
  skills: { id: string; path: string; action: ProjectionStep["action"] | "failed"; facts: number }[];
  diagnostics: Diagnostic[];
}

/** A learned skill's place. `text` is that of whatever skill has its name, and `path` that skill's file. */
interface LearnedPlace {
  state: SkillState;
  path: string;
  text?: string;
}

/** Brings the learned skills in line with the ledger, with no model. One skill's failure does not stop the others. */
export function projectLedger(
  context: MemoryContext,
  options: { force?: boolean; skill?: string } = {},
): Promise<Projection> {
  return withProjectLock(context, "project", async () => {
    const { registry } = await context.library.read();
    const { path: ledger, facts, diagnostics } = ledgerOf(context, readWholeLedger(context.projectRoot));
    if (!options.force && !existsSync(ledger)) {
      const message =
        "There is no ledger, so the learned skills are left as they are. Restore it, or remove them.";
      const isMissed = learnedFolders(context.library).length > 0;
      return {
        skills: [],
        diagnostics: isMissed ? [{ code: "no-ledger", severity: "warning", path: ledger, message }] : [],
      };
    }
    const topics = new Set(facts.filter(({ status }) => status === "learned").map(({ topic }) => topic));
    const places = new Map<string, LearnedPlace>();
    for (const id of new Set([...[...topics].map(learnedSkillId), ...learnedFolders(context.library)]))
      places.set(id, await placeOf(context.library, registry, id));

    const { steps, blocked, crowded } = await planProjection(facts, portsOver(places), options);
    const warn = (code: string, message: string) =>
      diagnostics.push({ code, severity: "warning", path: ledger, message });
    for (const { fact, reason } of blocked)
      warn("blocked-fact", `${fact.id} is left out of its skill. ${reason}`);
    for (const { id, omitted } of crowded)
      warn(
        "crowded-topic",
        `${id} has no room for its ${omitted} oldest facts. Invalidate some of its facts.`,
      );

    const disputed = disputedSkills(context, facts);
    const skills: Projection["skills"] = [];
    for (const step of steps) {
      const place = places.get(step.id);
      if (!place || (options.skill ?? step.id) !== step.id) continue;
      const notes = await applyStep(context, step, place.state, disputed.has(step.id));
      diagnostics.push(...notes.map((note) => ({ ...note, path: place.path })));
      const action = notes.some(({ severity }) => severity === "error") ? "failed" : step.action;
      skills.push({ id: step.id, path: place.path, action, facts: step.facts.length });
    }
    return { skills, diagnostics };
  });
}

/** The skills that would hold other facts under a threshold which the project sets, and which awaits trust. */
function disputedSkills({ trusted, config }: MemoryContext, facts: readonly Fact[]): Set<string> {
  const threshold = trusted ? undefined : config.layer("project").memory?.threshold;
  if (threshold === undefined) return new Set();
  const differs = ({ status, confirmed, sessions }: Fact): boolean =>
    status !== "withdrawn" && (confirmed || sessions >= threshold) !== (status === "learned");
  return new Set(facts.filter(differs).map(({ topic }) => learnedSkillId(topic)));
}

async function placeOf(library: Library, registry: SkillRegistry, id: string): Promise<LearnedPlace> {
  const state = await library.records.inspect(library.writtenPlace(id, "project"));
  const own = state.files.find(({ path }) => path === MAIN_FILE);
  if (own) return { state, path: state.skill.path, text: new TextDecoder().decode(own.bytes) };
  // A skill of this name anywhere else is someone else's, and a new one here would shadow it.
  const rival = state.present ? state.skill : registry.get(id);
  return rival ? { state, path: rival.path, text: "" } : { state, path: state.skill.path };
}

function portsOver(places: ReadonlyMap<string, LearnedPlace>): ProjectionPorts {
  return {
    existing: new Map([...places].flatMap(([id, { text }]) => (text === undefined ? [] : [[id, text]]))),
    blocks: gateRefusal,
    async wasReverted(id, text) {
      const state = places.get(id)?.state;
      const rejected = state && rejectedContent(state.versions);
      return !!rejected && rejected === contentDigest(filesWith(state, text) ?? []);
    },
  };
}

/** A learned skill's SKILL.md, or nothing if it has none. */
export function learnedText(library: Library, id: string): string {
  const { path } = library.writtenPlace(id, "project");
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : "";
}

function learnedFolders(library: Library): string[] {
  const root = dirname(dirname(library.writtenPlace("any", "project").path));
  const entries = existsSync(root) ? readdirSync(root, { withFileTypes: true }) : [];
  return entries
    .filter((entry) => entry.isDirectory() && entry.name.startsWith(LEARNED_PREFIX))
    .map(({ name }) => name);
}

/** The skill's files once SKILL.md says `text`. What a person put beside it stays. */
function filesWith({ files }: SkillState, text: string | undefined): TreeFile[] | null {
  if (text === undefined) return null;
  const others = files.filter(({ path }) => path !== MAIN_FILE);
  return [{ path: MAIN_FILE, bytes: Buffer.from(text), executable: false }, ...others];
}

async function applyStep(
  context: MemoryContext,
  step: ProjectionStep,
  state: SkillState,
  isDisputed: boolean,
): Promise<Omit<Diagnostic, "path">[]> {
  if (step.action === "unchanged") return [];
  const message = WHY_LEFT[step.action];
  if (message)
    return [
      { code: `${step.action}-skill`, severity: step.action === "reverted" ? "info" : "warning", message },
    ];
  if (isDisputed) return [{ code: "untrusted-threshold", severity: "error", message: THRESHOLD_IGNORED }];
  // Nobody is asked, so a cloned project's link must not carry its facts into the user's own skills.
  if (!context.trusted && !isWithin(realPath(state.skill.path), context.projectRoot))
    return [{ code: "outside-project", severity: "error", message: LINKS_OUT }];
  const files = filesWith(state, "text" in step ? step.text : undefined);
  try {
    const edits = [{ state, files }];
    const plan = await context.library.planEdits({
      action: files ? "write" : "remove",
      author: "ledger",
      edits,
    });
    await plan.apply();
    const notes = [
      ...(step.conflicted ? [{ code: "conflicted-skill", message: CONFLICT_MENDED }] : []),
      ...plan.findings.map(({ rule, line, message }) => ({ code: rule, line, message })),
    ];
    return notes.map((note) => ({ ...note, severity: "warning" }));
  } catch (error) {
    return [{ ...describeError(error), severity: "error" }];
  }
}
