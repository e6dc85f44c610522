import { basename } from "node:path";
import { MetierError } from "@metier/core";
import { isEval, parseSkillFile, type VerdictMark } from "@metier/skills";
import { type Intent, intentOf, removalOf, stalePlan, withFiles } from "../apply/intent.ts";
import { unlinkedBy } from "../apply/skill-writes.ts";
import { acceptances } from "../history/acceptance.ts";
import { inspectSkill, type SkillState } from "../history/state.ts";
import type { ChangeContext, PlanContext } from "./context.ts";
import { loadNotes } from "./load-notes.ts";
import { listed, membersNote, membersOf } from "./members.ts";
import { planIntents } from "./plan.ts";
import type { ChangePlan } from "./types.ts";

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

export function acceptedBefore(context: PlanContext, state: SkillState, content: string): string | undefined {
  return acceptances(context, context.trusted, state).find((each) => each.content === content)?.accepted;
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
