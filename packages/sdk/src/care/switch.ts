import { MetierError } from "@metier/core";
import { isDisabled, type LibraryView, requireSkill } from "@metier/library";
import type { SettingsScope } from "../config/store.ts";
import type { CareContext } from "./context.ts";

/** The outcome of enabling or disabling a skill. */
export interface Switched {
  id: string;
  enabled: boolean;
  /** The settings files that changed: none, if it was so already. */
  files: string[];
}

export async function disable(context: CareContext, id: string, scope?: SettingsScope): Promise<Switched> {
  const view = await context.library.read();
  const { registry } = view;
  const skill = requireSkill(registry, id);
  const target = scope ?? (skill.scope === "project" ? "project" : "user");
  const files = await editDisabled(context, target, (ids) =>
    ids.some((each) => registry.get(idNow(view, each)) === skill) ? ids : [...ids, skill.id],
  );
  return { id: skill.id, enabled: false, files };
}

export async function enable(context: CareContext, id: string): Promise<Switched> {
  const view = await context.library.read();
  const { registry } = view;
  const { disabled } = context.settings.skills;
  // The settings may still name a skill that is gone, and this is the way to take it out of them.
  const skill = disabled.includes(id) ? registry.get(idNow(view, id)) : requireSkill(registry, id);
  const namesIt = (each: string): boolean =>
    each === id || (!!skill && registry.get(idNow(view, each)) === skill);
  const above =
    skill && disabled.find((each) => !namesIt(each) && isDisabled([idNow(view, each)], registry)(skill));
  if (above)
    throw new MetierError(
      "disabled-parent",
      `${skill.id} is disabled with ${above}, of which it is a member. Run: metier skill enable ${above}`,
    );
  const files: string[] = [];
  for (const scope of ["project", "user"] as const)
    files.push(...(await editDisabled(context, scope, (ids) => ids.filter((each) => !namesIt(each)))));
  if (context.settings.skills.disabled.some(namesIt))
    throw new MetierError("disabled-by-host", `The host's own settings disable ${id}. Change it there.`);
  return { id: skill?.id ?? id, enabled: true, files };
}

function idNow({ renamed }: LibraryView, id: string): string {
  return renamed?.get(id) ?? id;
}

async function editDisabled(
  { config, storage }: Pick<CareContext, "config" | "storage">,
  scope: SettingsScope,
  change: (ids: string[]) => string[],
): Promise<string[]> {
  const edit = async (): Promise<string[]> => {
    const before = config.layer(config.files[scope] ? scope : "user").skills?.disabled ?? [];
    const after = change(before);
    if (after.length === before.length) return [];
    return [await config.write(scope, "skills.disabled", after.length > 0 ? after : undefined)];
  };
  return storage.withLock("settings", edit);
}
