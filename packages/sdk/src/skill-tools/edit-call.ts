import { dirname, isAbsolute, relative, resolve } from "node:path";
import { type ToolPlan, type ToolResult, toolError } from "@metier/core";
import { unknownSkill } from "@metier/library";
import { replaceText } from "@metier/tools";
import type { CallContext } from "./denied-change.ts";
import { deniedChangeNote, pluginsSkillNote } from "./write.prompt.ts";
import { planWriteCall } from "./write-call.ts";

type Call = { name: string; path?: string; old_string: string; new_string: string };

/** Plans one call of `edit_skill`. If the skill changes before the plan runs, the edit is made again on the new text. */
export async function planEditCall(
  context: CallContext,
  call: Call,
  signal: AbortSignal,
): Promise<ToolPlan | ToolResult> {
  const { registry, offered } = await context.library.read();
  const skill = registry.resolve(call.name.trim());
  if (!skill) return toolError(unknownSkill(call.name, offered));
  if (skill.plugin) return toolError(pluginsSkillNote(skill.id, skill.plugin.name));
  // An edit that misses shows the nearest lines, which may be those of a closed file.
  const file = resolve(dirname(skill.path), call.path || skill.path);
  if (context.mayChange?.([skill.path, file]) === false) return toolError(deniedChangeNote(skill.id));
  return planWriteCall(
    context,
    {
      name: skill.id,
      scope: skill.scope === "user" ? "user" : "project",
      path: call.path && isAbsolute(call.path) ? relative(dirname(skill.path), call.path) : call.path,
      edit: (text) => replaceText(text, call.old_string, call.new_string, false),
    },
    signal,
  );
}
