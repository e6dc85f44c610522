import { estimateTokens } from "@metier/core";
import type { LibraryView } from "@metier/library";
import { catalogBudget } from "@metier/library";
import type { Skill } from "@metier/skills";
import { deniedSkills, withoutDenied } from "../session/denied-skills.ts";
import { denyRulesOf } from "../session/deny-rules.ts";
import type { CareContext } from "./context.ts";

/** How the model comes to a skill, or why it does not. */
export type Reach = "listed" | "member" | "not-listed" | "disabled" | "user-only" | "needs-tool";

/** What the catalog costs on every request. Sizes are in UTF-8 bytes; tokens are an estimate. */
export interface CatalogSummary {
  size: number;
  tokens: number;
  budget: number;
  listed: number;
  omitted: number;
  shortened: boolean;
}

/** Which skills the catalog lists for the model that the settings name, and at what cost. */
export interface CatalogStatus {
  catalog: CatalogSummary;
  /** The size of a skill's line in the catalog; 0 if it has none. */
  costOf(skill: Skill): number;
  reachOf(skill: Skill): { reach: Reach; explanation: string };
}

export function catalogStatus(context: CareContext, library: LibraryView): CatalogStatus {
  const contextWindow = contextWindowOf(context);
  const denied = deniedSkills(
    library.registry,
    denyRulesOf(context, context.settings.approval.deny),
    context,
  );
  const { text, listed, omitted, shortened } = withoutDenied(library, denied).catalog(contextWindow);
  const lines = text.split("\n");
  const costs = new Map(listed.map((id, index) => [id, Buffer.byteLength(lines[index] ?? "")]));
  const budget = catalogBudget(context.settings.skills, contextWindow);
  const pinned = new Set(context.settings.skills.pinned.map((id) => library.registry.get(id)));

  const reachOf = (skill: Skill): ReturnType<CatalogStatus["reachOf"]> => {
    const { id } = skill;
    const parent = skill.parent === undefined ? undefined : library.registry.get(skill.parent);
    const above = parent && reachOf(parent);
    const tool = library.missingTool(skill);
    const because = (reach: Reach, explanation: string) => ({ reach, explanation });
    if (above && !isReachable(above.reach)) return above;
    if (!library.isEnabled(skill))
      return because("disabled", `${id} is disabled in the settings. Run: metier skill enable ${id}`);
    if (denied.has(skill))
      return because(
        "user-only",
        `A deny rule keeps ${id} from the model. Take it out to let the model choose it.`,
      );
    if (skill.command) return because("user-only", `It is a command, so only /${id} loads it.`);
    if (!skill.modelInvocable)
      return because(
        "user-only",
        skill.userInvocable
          ? `Only /${id} loads it. Remove its disable-model-invocation, or the allow_implicit_invocation of its agents/openai.yaml, to let the model choose it.`
          : `Nobody can load ${id}. Remove its disable-model-invocation, or its user-invocable: false.`,
      );
    if (tool)
      return because("needs-tool", `${id} is offered only beside the tool ${tool}. Add its MCP server.`);
    if (costs.has(id)) return because("listed", `${id} is in the catalog.`);
    if (parent) return because("member", `${id} is named to the model when it loads ${parent.id}.`);
    const setting = listed.length === context.settings.skills.topK ? "topK" : "catalogBudget";
    const remedy = pinned.has(skill) ? "Move it up in" : "Add it to";
    return because(
      "not-listed",
      `The catalog has no room for ${id}, so only search finds it. ${remedy} skills.pinned, or raise skills.${setting}.`,
    );
  };
  const size = Buffer.byteLength(text);
  const tokens = estimateTokens({ system: text, messages: [], tools: [] });
  return {
    catalog: { size, tokens, budget, listed: listed.length, omitted, shortened },
    costOf: ({ id }) => costs.get(id) ?? 0,
    reachOf,
  };
}

/** Whether the model can come to such a skill by itself. */
export function isReachable(reach: Reach): boolean {
  return reach === "listed" || reach === "member" || reach === "not-listed";
}

function contextWindowOf(context: Pick<CareContext, "settings" | "model">): number | undefined {
  try {
    return context.model().contextWindow;
  } catch {
    // Care needs no model, nor its key.
    return context.settings.contextWindow;
  }
}
