import { MetierError } from "@metier/core";
import { isEval, keepUsersEvals, type SkillVersion } from "@metier/skills";
import type { TreeFile } from "@metier/versioning";
import { type Intent, removalOf } from "../apply/intent.ts";
import { locationOf } from "../folders/places.ts";
import { baselineIn, withBaseline } from "../history/baseline.ts";
import { differing } from "../history/diff.ts";
import { placeAt, readVersion, type SkillState, statusFor } from "../history/state.ts";
import { promotedContents } from "../history/status-rules.ts";
import type { ChangeContext, PlanContext } from "./context.ts";
import { type Acceptance, acceptedBefore } from "./decisions.ts";
import { goneSkills } from "./find.ts";
import { loadNotes } from "./load-notes.ts";
import { isMember, listed, membersNote, membersOf } from "./members.ts";
import { planIntents } from "./plan.ts";
import { versionOf } from "./timeline.ts";
import type { ChangePlan } from "./types.ts";
import { withdrawnFactNotes } from "./withdrawn-facts.ts";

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
