import { createHash } from "node:crypto";
import {
  type Message,
  MetierError,
  type Retained,
  retainedIn,
  type ToolContext,
  type ToolPlan,
  type ToolResult,
} from "@metier/core";
import type { LibraryView, Warn } from "@metier/library";
import { listResources, pluginRootOf, readSkillFile, renderSkill, type Skill } from "@metier/skills";
import { deniedNote, loadAgain } from "./disclosure.prompt.ts";
import type { CountLoad } from "./usage.ts";

/** A skill has entered the model's context, by the model's choice or the user's. */
export interface SkillEvent {
  type: "skill";
  id: string;
  by: "model" | "user";
  trial: boolean;
  page: number;
  pages: number;
  /** What the skill asks for. It grants nothing. */
  allowedTools: string[];
}

/** How skills are shown, and who hears of it. */
export interface DisclosureContext {
  readonly settings: {
    skills: { pageSize: number; placement?: "system" | "tool"; locations?: boolean; router?: boolean };
  };
  readonly projectRoot?: string;
  readonly warn: Warn;
  readonly countLoad?: CountLoad;
  /** A skill's latest verdict and the failures of its working cases, as plain JSON. Without it, none can be asked for. */
  verdictOf?(skill: Skill): Promise<object | undefined>;
}

/** A deny rule names the skill, which leaves it to the user, or closes its file, so that nobody can load it. */
export type SkillDenial = "named" | "closed";

/** Whom a skill is shown to: one session, with the library as it is for this request. */
export interface Reader {
  context: DisclosureContext;
  library: LibraryView;
  denied?: ReadonlyMap<Skill, SkillDenial>;
  contextWindow?: number;
  /** Whether the session has this tool, or will offer it once it is needed. */
  hasTool?(name: string): boolean;
  /** The same for the sub-agent that `fork` starts. */
  subagentHasTool?(name: string): boolean;
  onLoad?(event: SkillEvent): void;
  /** Has a sub-agent follow a skill with `context: fork`, and gives its report. Without it, such a skill loads as any other. */
  fork?(page: SkillPage, call: ToolContext): Promise<ToolResult>;
}

/** One page of a skill, ready for a model, and not yet counted as loaded. */
export interface SkillPage {
  skill: Skill;
  text: string;
  page: number;
  pages: number;
  retained: Retained;
}

/** Reads a skill's body from disk, and renders one page of it. */
export function readPage(
  reader: Reader,
  skill: Skill,
  options: { page?: number; arguments?: string } = {},
): SkillPage {
  const { context, library, denied, contextWindow = Infinity } = reader;
  if (denied?.get(skill) === "closed") throw new MetierError("denied-skill", deniedNote(skill.id));
  const hasTool = isForked(reader, skill) ? reader.subagentHasTool : reader.hasTool;
  const { metadata, body, diagnostics } = readSkillFile(skill.path);
  if (!metadata) throw new MetierError("broken-skill", `${skill.path}: ${diagnostics[0]?.message}`);
  const children = library.registry.childrenOf(skill.id);
  const content = {
    body,
    resources: listResources(skill, children),
    members: children.filter(
      (member) => library.isEnabled(member) && member.modelInvocable && !denied?.has(member),
    ),
    trial: library.isTrial(skill),
    pluginRoot: pluginRootOf(skill, body),
  };
  // As many characters as the window has tokens is about a quarter of it.
  const pageSize = Math.min(context.settings.skills.pageSize, contextWindow);
  const { text, page, pages } = renderSkill(skill, content, {
    ...options,
    pageSize,
    hasTool,
    projectRoot: context.projectRoot,
  });
  const digest = createHash("sha256").update(text).digest("hex").slice(0, 16);
  return {
    skill,
    text,
    page,
    pages,
    retained: {
      key: keyOf(skill.id, page),
      digest,
      input: options.arguments || undefined,
      ifDropped: loadAgain(skill.id, page),
    },
  };
}

/** Whether a skill asks to be followed in a context of its own, and this reader can give it one. */
export function isForked({ fork }: Reader, { extra }: Skill): boolean {
  return fork !== undefined && String(extra.context).trim().toLowerCase() === "fork";
}

/** The call in which a sub-agent follows a skill that `isForked`. */
export function forkPlan(reader: Reader, page: SkillPage, by: SkillEvent["by"], call: ToolContext): ToolPlan {
  return {
    preview: { summary: `Sub-agent: ${page.skill.id}` },
    async run() {
      await noteLoad(reader, page, by);
      return reader.fork?.(page, call) ?? { content: page.text };
    },
  };
}

/** Whether the model can already read exactly this page. */
export function isInContext({ retained }: SkillPage, messages: readonly Message[]): boolean {
  return retainedIn(messages).get(retained.key)?.retained.digest === retained.digest;
}

export function keyOf(id: string, page = 1): string {
  return page === 1 ? `skill:${id}` : `skill:${id}#${page}`;
}

/** Tells the host of a load, and counts it against the version on disk. */
export async function noteLoad(
  reader: Reader,
  { skill, page, pages }: SkillPage,
  by: SkillEvent["by"],
): Promise<void> {
  const { context, library, onLoad } = reader;
  onLoad?.({
    type: "skill",
    id: skill.id,
    by,
    trial: library.isTrial(skill),
    page,
    pages,
    allowedTools: skill.allowedTools,
  });
  if (page === 1) await context.countLoad?.(skill, by);
}
