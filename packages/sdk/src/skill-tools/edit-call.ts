import { dirname, isAbsolute, relative } from "node:path";
import { type ToolPlan, type ToolResult, toolError } from "@metier/core";
import { type Library, unknownSkill } from "@metier/library";
import { replaceText } from "@metier/tools";
import { pluginsSkillNote } from "./write.prompt.ts";
import { planWriteCall } from "./write-call.ts";

type Call = { name: string; path?: string; old_string: string; new_string: string };

/** Plans one call of `edit_skill`. If the skill changes before the plan runs, the edit is made again on the new text. */
export async function planEditCall(
  library: Library,
  call: Call,
  signal: AbortSignal,
): Promise<ToolPlan | ToolResult> {
  const { registry, offered } = await library.read();
  const skill = registry.resolve(call.name.trim());
  if (!skill) return toolError(unknownSkill(call.name, offered));
  if (skill.plugin) return toolError(pluginsSkillNote(skill.id, skill.plugin.name));
  return planWriteCall(
    library,
    {
      name: skill.id,
      scope: skill.scope === "user" ? "user" : "project",
      path: call.path && isAbsolute(call.path) ? relative(dirname(skill.path), call.path) : call.path,
      edit: (text) => replaceText(text, call.old_string, call.new_string, false),
    },
    signal,
  );
}
