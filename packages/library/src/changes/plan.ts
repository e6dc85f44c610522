import { MetierError } from "@metier/core";
import { contentDigest } from "@metier/skills";
import { type Approved, applyIntents, isUnchanged, requireWritable } from "../apply/apply.ts";
import { type Intent, intentOf } from "../apply/intent.ts";
import { realPath } from "../folders/places.ts";
import { scanFiles } from "../gate/scan.ts";
import { acceptances } from "../history/acceptance.ts";
import { diffTrees } from "../history/diff.ts";
import type { PlanContext } from "./context.ts";
import { ignoredEvidenceNotes } from "./ignored-evidence.ts";
import { blockedMessage, previewOf } from "./preview.ts";
import type { ChangePlan, ChangeRequest, PlannedSkill, Proposal } from "./types.ts";

/** Plans edits to the library and takes them through the gate. Nothing changes until the plan is applied. */
export function planChange(context: PlanContext, request: ChangeRequest): Promise<ChangePlan> {
  return planIntents(
    context,
    request,
    request.edits.map((edit) => intentOf(request, edit)),
  );
}

/** Runs the gate on a change and builds its preview. Every change goes through here. */
export async function planIntents(
  context: PlanContext,
  proposal: Proposal,
  intents: readonly Intent[],
): Promise<ChangePlan> {
  const twice = intents.find(
    ({ state }, index) => intents.findIndex((each) => each.state.key === state.key) < index,
  );
  if (twice) throw new MetierError("bad-request", `Two skills would land at ${twice.skill.path}. Pick one.`);
  const gated: { approved: Approved; planned: PlannedSkill }[] = [];
  for (const intent of intents) gated.push(await gate(context, proposal, intent));

  const skills = gated.map(({ planned }) => planned);
  const intended = gated.map(({ approved }) => approved);
  const blocked = skills.find((skill) => skill.blocked);
  if (!blocked) for (const intent of intended) await requireWritable(context, intent);
  const notes = [...(proposal.notes ?? []), ...(await ignoredEvidenceNotes(context, intents))];
  return {
    preview: previewOf(context, { ...proposal, notes }, gated),
    skills,
    findings: skills.flatMap(({ findings }) => findings),
    blocked: blocked !== undefined,
    digest: (blocked ?? skills[0])?.digest ?? "",
    unchanged: skills.every(({ unchanged }) => unchanged),
    async apply(signal) {
      if (blocked) throw new MetierError("blocked", blockedMessage(blocked));
      return applyIntents(context, proposal, intended, signal);
    },
  };
}

async function gate(
  context: PlanContext,
  { accept = [] }: Proposal,
  intent: Intent,
): Promise<{ approved: Approved; planned: PlannedSkill }> {
  const { state, skill, status, removed, offered } = intent;
  if (skill.scope === "bundled")
    throw new MetierError(
      "bundled",
      `${skill.id} ships with Metier. Turn it off with \`metier skill disable ${skill.id}\`.`,
    );
  if (skill.plugin)
    throw new MetierError(
      "read-only",
      `${skill.id} is part of the plugin ${skill.plugin.name}, whose files are Claude Code's. Copy it into a skills folder of yours, or run \`metier skill disable ${skill.id}\`.`,
    );
  const { digest, findings } = await scanFiles(offered);
  const blocks = findings.filter(({ severity }) => severity === "block");
  const isGiven = [
    ...accept,
    ...acceptances(context, context.trusted, state).map(({ accepted }) => accepted),
  ].includes(digest);
  const accepted = blocks.length > 0 ? (isGiven ? digest : intent.details?.accepted) : undefined;
  const blocked = blocks.length > 0 && !(accepted && blocks.every(({ acceptable }) => acceptable));

  const lock =
    intent.lock && isGiven && accepted && intent.lock.digest === contentDigest(intent.files)
      ? { ...intent.lock, accepted }
      : intent.lock;
  const target = realPath(skill.path);
  const approved = { ...intent, lock, target, details: { ...intent.details, accepted } };
  return {
    approved,
    planned: {
      id: skill.id,
      path: skill.path,
      target: target === skill.path ? undefined : target,
      status,
      removed,
      unchanged: !blocked && isUnchanged(context, approved),
      digest,
      findings,
      blocked,
      files: diffTrees(intent.against ?? state.files, intent.files),
    },
  };
}
