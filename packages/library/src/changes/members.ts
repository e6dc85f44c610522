import { isWithin } from "@metier/skills";
import type { Intent } from "../apply/intent.ts";
import { unlinkedBy } from "../apply/skill-writes.ts";
import { installScopeOf, locationOf, type SkillPlace } from "../folders/places.ts";
import { readPins } from "../history/pins.ts";
import type { SkillState } from "../history/state.ts";
import type { ChangeContext } from "./context.ts";

/** The members that are on disk, or only in the lock file. */
export async function membersOf(context: ChangeContext, { skill }: SkillState): Promise<SkillPlace[]> {
  const { registry } = await context.read();
  const scope = installScopeOf(context, skill);
  const pinned = scope ? readPins(context, scope).map(({ place }) => place) : [];
  const members = [...pinned, ...registry.onDisk()].filter((each) => isMember(each, skill));
  return [...new Map(members.map((member) => [locationOf(member), member])).values()];
}

export function isMember({ path }: SkillPlace, root: SkillPlace): boolean {
  return path !== root.path && isWithin(path, locationOf(root));
}

export function listed(sentence: string, skills: readonly SkillPlace[]): string[] {
  return skills.length > 0 ? [`${sentence}: ${skills.map(({ id }) => id).join(", ")}.`] : [];
}

export function membersNote(root: Intent, members: readonly SkillPlace[]): string[] {
  if (members.length === 0) return [];
  const ids = members.map(({ id }) => id).join(", ");
  if (unlinkedBy(root) !== undefined) return [`Its members leave the library with the link: ${ids}.`];
  const fate =
    root.skill.shape === "domain"
      ? "stay on disk, where plain files no longer load"
      : "stay, as skills of their own, without its name before theirs";
  return [`Its members ${fate}: ${ids}. \`metier skill remove --members\` takes them too.`];
}
