import { dirname } from "node:path";
import { clip } from "../format/markdown.ts";
import type { Skill } from "../skill.ts";
import { toolAdvice } from "./other-tools.ts";
import { type Page, pagesOf } from "./pages.ts";
import { placeholderFiller } from "./placeholders.ts";
import * as prompt from "./render.prompt.ts";
import { MAX_RESOURCES } from "./resources.ts";

/** What is read from disk when a skill is used. */
export interface SkillContent {
  body: string;
  /** From `listResources`. */
  resources?: readonly string[];
  members?: readonly Skill[];
  /** Tells the model that the skill is unproven. */
  trial?: boolean;
  /** From `pluginRootOf`. */
  pluginRoot?: string;
}

/** Which page to render, and with what. */
export interface RenderOptions {
  /** From 1. */
  page?: number;
  /** The most characters of the body on one page; 24,000 by default. */
  pageSize?: number;
  /** What the user typed after the skill's name. It moves no page break. */
  arguments?: string;
  /** What `${CLAUDE_PROJECT_DIR}` means. */
  projectRoot?: string;
  /** Whether the model has a tool. With it, a page that names another agent's tools says what to use instead. */
  hasTool?(name: string): boolean;
}

/** One page of a skill, ready for a model. */
export interface RenderedSkill {
  text: string;
  page: number;
  pages: number;
}

const SHOWN = { resources: 50, members: 200, describedMembers: 40, pages: 12, headings: 6 };

// A model would honour the tag in any case, and with spaces or invisible characters in it.
const WRAPPER_TAG = new RegExp(`[<＜](?=[\\s/\\\\\\p{Cf}]*${[..."skill_content"].join("\\p{Cf}*")})`, "giu");

/** A skill as a model reads it, in a wrapper that nothing in the skill can close. Throws a RangeError if there is no such page. */
export function renderSkill(skill: Skill, content: SkillContent, options: RenderOptions = {}): RenderedSkill {
  const { page = 1, pageSize = 24_000 } = options;
  if (!(pageSize >= 1)) throw new RangeError(`The page size is ${pageSize}. Make it 1 or more.`);
  const pages = pagesOf(content.body, Math.floor(pageSize));
  const current = pages[page - 1];
  if (!current) {
    const choice = pages.length === 1 ? "It has one page only" : `Ask for a page from 1 to ${pages.length}`;
    throw new RangeError(`The skill ${skill.id} has no page ${page}. ${choice}.`);
  }

  const fill = placeholderFiller(skill, content.body, {
    typed: options.arguments?.trim() ?? "",
    pluginRoot: content.pluginRoot,
    projectRoot: options.projectRoot,
  });
  const start = pages.slice(0, page - 1).reduce((sum, { text }) => sum + text.length, 0);
  const sections = [
    content.trial ? prompt.TRIAL_NOTE : "",
    fill(current.text, start).trimEnd(),
    prompt.folderNote(oneLine(dirname(skill.path))),
    options.hasTool ? toolAdvice(current.text, options.hasTool) : "",
    page === 1 ? resourceList(content.resources ?? []) : "",
    page === 1 ? memberList(content.members ?? []) : "",
    pages.length > 1 ? remainingPagesNote(skill, pages, page) : "",
  ];
  const inner = sections.filter(Boolean).join("\n\n").replace(WRAPPER_TAG, "&lt;");
  const name = oneLine(skill.id).replace(/[&<>"＜]/g, (character) => `&#${character.charCodeAt(0)};`);
  const position = pages.length > 1 ? ` page="${page}" pages="${pages.length}"` : "";
  return {
    text: `<skill_content name="${name}"${position}>\n${inner}\n</skill_content>`,
    page,
    pages: pages.length,
  };
}

function resourceList(resources: readonly string[]): string {
  if (resources.length === 0) return "";
  const lines = resources.slice(0, SHOWN.resources).map((path) => `- ${oneLine(path)}`);
  const more = resources.length - lines.length;
  if (more > 0) lines.push(prompt.moreResourcesNote(more, resources.length < MAX_RESOURCES));
  return [prompt.RESOURCES_NOTE, ...lines].join("\n");
}

/** Lists a skill's members. The more there are, the shorter each description. */
function memberList(members: readonly Skill[]): string {
  if (members.length === 0) return "";
  const room = members.length > SHOWN.describedMembers ? 60 : 250;
  const lines = members
    .slice(0, SHOWN.members)
    .map(({ id, description }) => `- ${oneLine(id)}: ${clip(oneLine(description), room)}`);
  if (members.length > lines.length) lines.push(prompt.moreMembersNote(members.length - lines.length));
  return [prompt.MEMBERS_NOTE, ...lines].join("\n");
}

function remainingPagesNote(skill: Skill, pages: readonly Page[], page: number): string {
  const later = pages.slice(page);
  if (later.length === 0) return prompt.lastPageNote(pages.length);
  const characters = later.reduce((sum, { text }) => sum + text.length, 0);
  const lines = later.slice(0, SHOWN.pages).map(({ headings }, index) => {
    const shown = headings.slice(0, SHOWN.headings).map((heading) => clip(heading, 50));
    if (headings.length > shown.length) shown.push("…");
    return `- page ${page + index + 1}: ${shown.join("; ") || "(continued)"}`;
  });
  if (later.length > lines.length) lines.push("…");
  return [prompt.remainingNote(skill.id, page, pages.length, characters), ...lines].join("\n");
}

function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");
}
