import type { Tool, ToolContext, ToolPlan, ToolResult } from "@metier/core";
import { viewOf } from "@metier/library";
import type { SkillRegistry } from "@metier/skills";
import { DEFAULTS } from "../config/settings.ts";
import { catalogSection } from "./disclosure.prompt.ts";
import type { Reader, SkillEvent } from "./load.ts";
import { skillTool } from "./skill-tool.ts";

/** How a `SkillTool` shows its skills. */
export interface SkillToolOptions {
  /** The most characters of the catalog; 8,000 by default. */
  catalogBudget?: number;
  /** The most characters of a body in one result; 24,000 by default. */
  pageSize?: number;
  onLoad?(event: SkillEvent): void;
}

/** The `skill` tool for any agent loop, with the registry's catalog in its description. It needs no runtime, and stores nothing. */
export class SkillTool implements Tool {
  readonly name: string;
  readonly description: string;
  readonly parameters: Record<string, unknown>;
  readonly outputLimit?: number;
  readonly #reader: Reader;

  constructor(registry: SkillRegistry, options: SkillToolOptions = {}) {
    const { catalogBudget, pageSize = DEFAULTS.skills.pageSize, onLoad } = options;
    const library = viewOf(registry, { settings: { catalogBudget } });
    this.#reader = { context: { settings: { skills: { pageSize } }, warn() {} }, library, onLoad };
    const tool = skillTool(this.#reader, catalogSection(library.catalog().text, "tool", false));
    this.name = tool.name;
    this.description = tool.description;
    this.parameters = tool.parameters;
    this.outputLimit = tool.outputLimit;
  }

  // A new tool for each call remembers no earlier load, so one `SkillTool` can serve many conversations.
  plan(input: unknown, context: ToolContext): Promise<ToolPlan | ToolResult> {
    return skillTool(this.#reader).plan(input, context);
  }
}
