import { basename } from "node:path";
import { MetierError } from "@metier/core";
import {
  isEval,
  isWithin,
  keepUsersEvals,
  parseSkillFile,
  type SkillVersion,
  type VerdictMark,
} from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import { type Intent, intentOf, removalOf, stalePlan, withFiles } from "../apply/intent.ts";
import { unlinkedBy } from "../apply/skill-writes.ts";
import { installScopeOf, locationOf, type SkillPlace } from "../folders/places.ts";
import { acceptances } from "../history/acceptance.ts";
import { baselineIn, withBaseline } from "../history/baseline.ts";
import { differing } from "../history/diff.ts";
import { readPins } from "../history/pins.ts";
import { inspectSkill, placeAt, readVersion, type SkillState, statusFor } from "../history/state.ts";
import { promotedContents } from "../history/status-rules.ts";
import type { ChangeContext, PlanContext } from "./context.ts";
import { goneSkills } from "./find.ts";
import { loadNotes } from "./load-notes.ts";
import { planIntents } from "./plan.ts";
import { versionOf } from "./timeline.ts";
import type { ChangePlan } from "./types.ts";
import { withdrawnFactNotes } from "./withdrawn-facts.ts";

/** The digests whose blocks a person accepts. */
export interface Acceptance {
  accept?: readonly string[];
}

/** A person's edit: new text for these paths, or null to delete one. `basedOn` is the digest that they started from. */
export interface HandEdit extends Acceptance {
  files: Record<string, string | null>;
  basedOn?: string;
}

export async function planPromote(
  context: ChangeContext,
  state: SkillState,
  { accept }: Acceptance,
): Promise<ChangePlan> {
  const { skill, files, lock } = requirePresent(state);
  const evidence = (await context.verdictOf(skill)) ?? null;
  const verdict = await context.recordOf(skill);
  const offered = { files: state.status === "trial" ? files.filter((file) => !isEval(file)) : [] };
  const details = { evidence, accepted: acceptedBefore(context, state, state.content) };
  const intent: Intent = {
    state,
    skill,
    files,
    removed: false,
    status: "promoted",
    lock,
    offered,
    verdict,
    details,
  };
  const view = await context.read();
  const trials = view.registry.childrenOf(skill.id).filter((member) => view.isTrial(member));
  const notes = [
    evidenceNote(skill.id, evidence),
    ...listed("Its members stay trials, each to be promoted by itself", trials),
  ];
  return planIntents(context, { action: "promote", author: "user", accept, notes }, [intent]);
}

export async function planRevert(
  context: ChangeContext,
  seen: SkillState,
  { to, accept }: Acceptance & { to?: number },
): Promise<ChangePlan> {
  const state = to === undefined ? await withBaseline(context, seen) : seen;
  const { id } = state.skill;
  const target = to === undefined ? revertTarget(state) : versionOf(state, to);
  const proposal = { action: "revert", author: "user", accept } as const;
  if (target !== "absence" && !target.details.removed) {
    const summary = state.present
      ? `Revert ${id} to version ${target.version}`
      : `Bring back ${id}, as it was in version ${target.version}`;
    const view = await context.read();
    const gone = state.present ? [] : await goneSkills(context, view);
    const members = gone.map(({ skill }) => skill).filter((skill) => isMember(skill, state.skill));
    const intent = await restorationOf(context, state, target);
    const notes = [
      ...loadNotes(context, view, intent),
      ...withdrawnFactNotes(context, intent),
      ...listed("Its removed members come back with a revert each", members),
    ];
    return planIntents(context, { ...proposal, summary, notes }, [intent]);
  }
  const intent = removalOf(state, keepUsersEvals([], state));
  const summary = `Revert ${id} to before it existed${target === "absence" ? ": it has only ever been a trial" : ""}`;
  const notes = membersNote(intent, await membersOf(context, state));
  return planIntents(context, { ...proposal, summary, notes }, [intent]);
}

export async function planRemove(
  context: ChangeContext,
  state: SkillState,
  options: { members?: boolean },
): Promise<ChangePlan> {
  // An installed skill whose folder was deleted by hand still has its lock entry to lose.
  const root = removalOf(state.lock ? state : requirePresent(state), []);
  const members = await membersOf(context, state);
  const going = options.members && unlinkedBy(root) === undefined ? members : [];
  const intents = [root];
  for (const member of going) intents.push(removalOf(await inspectSkill(context, member), []));
  const notes = going.length > 0 ? [] : membersNote(root, members);
  return planIntents(context, { action: "remove", author: "user", notes }, intents);
}

export async function planEdit(
  context: ChangeContext,
  state: SkillState,
  edit: HandEdit,
): Promise<ChangePlan> {
  // Giving a misnamed file its name is an edit of a skill that is not there yet.
  const bringsMain = state.files.length > 0 && basename(state.skill.path) in edit.files;
  const { skill } = bringsMain ? state : requirePresent(state);
  const files = withFiles(state.files, edit.files);
  const main = files.find(({ path }) => path === basename(skill.path));
  const parsed = main && parseSkillFile(main.bytes, skill.path);
  if (parsed && !parsed.metadata)
    throw new MetierError("bad-skill", `${skill.id} would no longer load. ${parsed.diagnostics[0]?.message}`);
  const change = { action: "write", author: "user" } as const;
  if (edit.basedOn !== undefined && edit.basedOn !== state.digest) throw stalePlan(state);
  const intent = intentOf(change, { state, files });
  const warnings = (parsed?.diagnostics ?? [])
    .filter(({ severity }) => severity === "warning")
    .map(({ line, message }) => `Warning, on line ${line} of ${basename(skill.path)}: ${message}`);
  const notes = [...loadNotes(context, await context.read(), intent), ...warnings];
  return planIntents(context, { ...change, accept: edit.accept, summary: `Edit ${skill.id}`, notes }, [
    intent,
  ]);
}

/** Where a plain revert goes. */
function revertTarget(state: SkillState): SkillVersion | "absence" {
  const { skill, present, status, versions } = state;
  const target =
    baselineIn(state) ?? (present ? undefined : versions.findLast(({ details }) => !details.removed));
  if (target) return target;
  if (promotedContents(state, state).length > 0)
    throw new MetierError(
      "nothing-to-revert",
      `The promoted text of ${skill.id} is neither in this machine's history nor in this clone's commits. It may never have been committed; in a shallow clone, run \`git fetch --unshallow\`. To take the skill away, use \`metier skill remove ${skill.id}\`.`,
    );
  if (present && status === "trial") return "absence";
  throw nothingToRevert(state);
}

async function restorationOf(context: PlanContext, state: SkillState, target: SkillVersion): Promise<Intent> {
  const { content, lock } = target.details;
  const { id } = lock ? target.details : state.skill;
  const files = keepUsersEvals(await readVersion(context, target), state);
  const arriving = new Set<TreeFile | undefined>(differing(state.files, files).map(({ after }) => after));
  // If the content is the same, a revert restores only the status.
  const status = content === state.content ? target.status : (statusFor(state, content) ?? target.status);
  return {
    state,
    skill: { ...placeAt(locationOf(state.skill), target), id, scope: state.skill.scope },
    files,
    removed: false,
    status,
    lock,
    offered: { files: files.filter((file) => !isEval(file) || arriving.has(file)) },
    details: { restored: target.version, accepted: acceptedBefore(context, state, content) },
  };
}

function acceptedBefore(context: PlanContext, state: SkillState, content: string): string | undefined {
  return acceptances(context, context.trusted, state).find((each) => each.content === content)?.accepted;
}

/** The members that are on disk, or only in the lock file. */
async function membersOf(context: ChangeContext, { skill }: SkillState): Promise<SkillPlace[]> {
  const { registry } = await context.read();
  const scope = installScopeOf(context, skill);
  const pinned = scope ? readPins(context, scope).map(({ place }) => place) : [];
  const members = [...pinned, ...registry.onDisk()].filter((each) => isMember(each, skill));
  return [...new Map(members.map((member) => [locationOf(member), member])).values()];
}

function isMember({ path }: SkillPlace, root: SkillPlace): boolean {
  return path !== root.path && isWithin(path, locationOf(root));
}

function listed(sentence: string, skills: readonly SkillPlace[]): string[] {
  return skills.length > 0 ? [`${sentence}: ${skills.map(({ id }) => id).join(", ")}.`] : [];
}

function membersNote(root: Intent, members: readonly SkillPlace[]): string[] {
  if (members.length === 0) return [];
  const ids = members.map(({ id }) => id).join(", ");
  if (unlinkedBy(root) !== undefined) return [`Its members leave the library with the link: ${ids}.`];
  const fate =
    root.skill.shape === "domain"
      ? "stay on disk, where plain files no longer load"
      : "stay, as skills of their own, without its name before theirs";
  return [`Its members ${fate}: ${ids}. \`metier skill remove --members\` takes them too.`];
}

function evidenceNote(id: string, evidence: VerdictMark | null): string {
  if (!evidence)
    return `It has not been verified, and history will say so. To measure it: metier skill verify ${id}`;
  const verdict = `The ${evidence.recorded ? "recorded " : ""}verdict of ${evidence.createdAt.slice(0, 10)} recommends "${evidence.recommendation}"`;
  return evidence.stale ? `${verdict}, but it is stale: something has been edited since.` : `${verdict}.`;
}

function requirePresent(state: SkillState): SkillState {
  const { id } = state.skill;
  if (state.present) return state;
  throw new MetierError(
    "removed-skill",
    `${id} is not on disk. \`metier skill revert ${id}\` brings it back.`,
  );
}

function nothingToRevert({ skill: { id }, versions }: SkillState): MetierError {
  const choose =
    versions.length > 1
      ? `Pick one from \`metier skill history ${id}\` with --to, or use`
      : "To take it away, use";
  return new MetierError(
    "nothing-to-revert",
    `${id} has no other promoted version. ${choose} \`metier skill remove ${id}\`.`,
  );
}
